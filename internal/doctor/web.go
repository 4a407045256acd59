package doctor

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	"agentwatch/internal/config"
)

const sourceWeb = "web"

// examineWeb gives nothing unless the config has settings for the dashboard.
func (x *exam) examineWeb(context.Context) []Result {
	settings, err := x.config()
	web := settings.Web
	if err != nil || web == config.Default(x.dirs).Web {
		return nil
	}
	const correctIt = "correct the web section of config.yaml"
	var results []Result
	if err := x.CheckWeb(web); err != nil {
		results = append(results, problem(Failed, err.Error(), correctIt))
	} else {
		results = append(x.daemonReports(sourceWeb, correctIt), x.examineCertificate(web)...)
	}
	if web.Enabled {
		results = append(results, x.needsDaemon("web.enabled is set")...)
	}
	if len(results) == 0 {
		results = append(results, fine("the settings for %s are sound", web.Listen))
	}
	if web.InsecureHTTP && web.TLSCert == "" {
		results = append(results, Result{Status: Note, Message: "web.insecure_http lets sign-ins and screens cross a network unencrypted",
			Fix: "nothing, if the network itself encrypts; otherwise set web.tls_cert and web.tls_key"})
	}
	return results
}

func (x *exam) examineCertificate(web config.Web) (results []Result) {
	pair, err := tls.LoadX509KeyPair(web.TLSCert, web.TLSKey)
	if err != nil {
		return nil // there is none: one that is broken has been refused
	}
	const soon, renew = 7 * 24 * time.Hour, "renew it; the dashboard takes the new one within a minute"
	end := pair.Leaf.NotAfter
	if left := end.Sub(x.Now()); left < 0 {
		results = append(results, Result{Status: Failed, Message: fmt.Sprintf("%s expired on %s", web.TLSCert, end.Format(time.DateOnly)), Fix: renew})
	} else if left < soon {
		results = append(results, Result{Status: Warning, Message: fmt.Sprintf("%s expires on %s", web.TLSCert, end.Format(time.DateOnly)), Fix: renew})
	}
	return append(results, examineKeyFile(web.TLSKey)...)
}
