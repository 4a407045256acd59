package doctor

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentwatch/internal/config"
	"agentwatch/internal/reach"
)

func TestACertificateIsWarnedOfBeforeItEnds(t *testing.T) {
	end := time.Date(2030, 1, 31, 0, 0, 0, 0, time.UTC)
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: end}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, _ := x509.MarshalPKCS8PrivateKey(private)
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	for daysLeft, want := range map[int]Status{30: OK, 3: Warning, -1: Failed} {
		x := exam{Setup: Setup{Scope: reach.Scope{Now: func() time.Time { return end.AddDate(0, 0, -daysLeft) }}}}
		if got := append(x.examineCertificate(config.Web{TLSCert: file, TLSKey: file}), fine(""))[0]; got.Status != want {
			t.Errorf("with %d days left: %+v", daysLeft, got)
		}
	}
}
