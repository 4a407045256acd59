package config

import (
	"slices"
	"testing"
	"time"
)

func TestParseDuration(t *testing.T) {
	for written, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "1h 30m": 90 * time.Minute, "1.5H": 90 * time.Minute, "2d": 48 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		if got, err := ParseDuration(written); got != want || err != nil {
			t.Errorf("%q: got %s, %v", written, got, err)
		}
	}
	for _, written := range []string{"", "5", "-5s", "d", "-1d", "1d-1h", "1.5d", "2days", "1d1d", "999999d"} {
		if got, err := ParseDuration(written); err == nil {
			t.Errorf("%q: got %s", written, got)
		}
	}
}

func TestAPortAloneKeepsTheUsualHost(t *testing.T) {
	got, err := Parse(testDirs, []byte("web: {listen: 8080}"))
	if err != nil || got.Web.Listen != "127.0.0.1:8080" {
		t.Errorf("got %q, %v", got.Web.Listen, err)
	}
}

func TestEveryRelativePathStartsFromTheConfigsFolder(t *testing.T) {
	c, err := Parse(testDirs, []byte(`
service: {debug: {capture_dir: seen}}
alerts: [{command: [./tell, a/b]}, {command: [tell]}, {command: [~/bin/tell]}]
web: {tls_cert: tls/cert.pem, tls_key: /etc/key.pem}
fleet: {url: "tls://nats.invalid", name: a, credentials: a.creds, ca: ~/ca.pem}`))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(c.Alerts[0].Command, c.Alerts[1].Command, c.Alerts[2].Command,
		[]string{c.Service.Debug.CaptureDir, c.Web.TLSCert, c.Web.TLSKey, c.Fleet.Credentials, c.Fleet.CA})
	own := testDirs.Config
	want := []string{own + "/tell", "a/b", "tell", "/home/dev/bin/tell", own + "/seen", own + "/tls/cert.pem", "/etc/key.pem", own + "/a.creds", "/home/dev/ca.pem"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
