package secret

import (
	"strings"
	"testing"
)

func TestALineHidesWhatItsLinesHid(t *testing.T) {
	made := "Zq7" + "xLw93Kd2Vb8n"
	for _, given := range []string{
		"cat .env\nDB_PASSWORD=" + made + "\nPORT=80",
		"user: app\n\tpassword: " + made + "\r\nport: 80",
		"curl -H \"Authorization: Bearer " + made + made + "\"\n-o out",
		"--password=\x1b[1m" + made + "\x1b[0m",
	} {
		line := Line(given)
		if strings.Contains(line, made) || strings.ContainsAny(line, "\n\r\t\x1b") || strings.Count(line, "[REDACTED:") != 1 {
			t.Errorf("%q became %q", given, line)
		}
	}
}
