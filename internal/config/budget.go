package config

// Budget caps spending, in US dollars at list prices. A cap of 0 is none.
type Budget struct {
	SessionUSD  float64 `yaml:"session_usd"`
	FiveHourUSD float64 `yaml:"five_hour_usd"`
	DailyUSD    float64 `yaml:"daily_usd"`
}

// IsSet reports whether there is any cap.
func (b Budget) IsSet() bool { return b != Budget{} }
