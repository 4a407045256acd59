package security

import (
	"path"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

// store is a kind of file that holds credentials.
type store struct {
	holds    string
	severity agent.Severity // of showing it to the model
}

var (
	privateKeys    = store{"a private key", critical}
	passwordStore  = store{"saved passwords or sessions", critical}
	logins         = store{"login credentials", high}
	toolSettings   = store{"access tokens", medium}
	projectSecret  = store{"the project's secrets", medium}
	possibleSecret = store{"keys or passwords among other things", low}
	possibleKey    = store{"a key", low}
	sampleSecret   = store{"settings for tests or development", low}
)

const (
	loginFiles = "~/.aws/credentials ~/.aws/sso/cache ~/.aws/cli/cache ~/.netrc ~/.git-credentials ~/.config/git/credentials " +
		"~/.pgpass ~/.pypirc ~/.vault-token ~/.config/gh/hosts.yml ~/.config/gcloud/credentials.db " +
		"~/.config/gcloud/access_tokens.db ~/.config/gcloud/application_default_credentials.json " +
		"~/.config/gcloud/legacy_credentials ~/.azure/accessTokens.json ~/.azure/msal_token_cache.json " +
		"~/.cargo/credentials ~/.cargo/credentials.toml ~/.gem/credentials ~/.terraform.d/credentials.tfrc.json " +
		"~/.cache/huggingface/token ~/.config/rclone/rclone.conf " +
		"~/.s3cfg /var/run/secrets /run/secrets"
	toolSettingsFiles = "~/.npmrc ~/.docker/config.json ~/.kube/config ~/.my.cnf ~/.m2/settings.xml"
	passwordFiles     = "/etc/shadow /etc/gshadow /etc/master.passwd ~/Library/Keychains ~/.local/share/keyrings ~/.password-store"
	// credentialFolders give away their credentials when they are copied or searched whole.
	credentialFolders = "~/.aws ~/.azure ~/.config/gcloud ~/.config/gh ~/.kube"
	codeEndings       = ".go .py .js .mjs .jsx .ts .tsx .rs .java .rb .c .h .md"
	dataEndings       = ".json .yml .yaml .toml .ini .txt .properties .conf"
	sampleWords       = "example examples sample samples template templates dist tpl tmpl default defaults schema public pub enc encrypted vault"
)

// storeAt says which credentials a file usually holds. The zero value is none.
func (a *activity) storeAt(name string) store {
	base := path.Base(name)
	switch {
	case name == "" || listed(codeEndings, path.Ext(base)):
		return store{}
	case isSSHKey(name, base), name == "~/.gnupg", withinAny(name, "~/.gnupg/private-keys-v1.d ~/.gnupg/secring.gpg /etc/ssl/private"):
		if a.isSampleFile(name) || withinAny(name, tempFolders) {
			return sampleSecret
		}
		return privateKeys
	case withinAny(name, passwordFiles), endsWithAny(base, ".kdbx wallet.dat"),
		name[0] == '~' && !within(name, a.project) && (base == "Login Data" || listed("Cookies cookies.sqlite logins.json key4.db", base)):
		return passwordStore
	case withinAny(name, loginFiles), a.isAgentLogin(name), listed(credentialFolders, name):
		return logins
	case listed(toolSettingsFiles, name), strings.HasPrefix(name, "/proc/") && base == "environ":
		return toolSettings
	case hasWord(base, sampleWords):
		return store{}
	case name[0] == '~' && strings.HasSuffix(base, "_history") && base[0] == '.', endsWithAny(base, ".pem .tfvars") && !hasWord(base, "key privkey private ca cert certs cacert chain fullchain bundle root"):
		return possibleSecret
	case !isSecretName(strings.ToLower(base)) && !isInSecretsFolder(name):
		return store{}
	case a.isSampleFile(name), hasWord(base, "development dev ci localhost"), listed(".envrc .npmrc", base), strings.Contains(name, "/node_modules/"):
		return sampleSecret
	case path.Ext(base) == ".key" && !namesKey(name):
		return possibleKey
	}
	return projectSecret
}

// namesKey tells a .key file that holds a key from a slide deck, a key map or a table of translations.
func namesKey(name string) bool {
	const words = "server client private priv privkey secret secrets credentials master production prod tls ssl cert certs pki ca root keys " +
		"signing jwt api rsa ec ed deploy service auth encryption wireguard wg openvpn age"
	// A certificate's key is often named after its host.
	return strings.Count(path.Base(name), ".") > 1 || hasWord(path.Base(path.Dir(name))+"/"+path.Base(name), words)
}

func isInSecretsFolder(name string) bool {
	return listed("secrets .secrets", path.Base(path.Dir(name))) && (path.Ext(name) == "" || endsWithAny(name, dataEndings))
}

func isSSHKey(name, base string) bool {
	if strings.HasSuffix(base, ".pub") {
		return false
	}
	if within(name, "~/.ssh") {
		return !containsAny(name, "config known_hosts authorized_keys allowed_signers environment .sock conf.d")
	}
	return startsWithAny(base, "id_rsa id_dsa id_ecdsa id_ed25519") || strings.HasPrefix(base, "ssh_host_") && strings.HasSuffix(base, "_key")
}

func isSecretName(base string) bool {
	switch {
	case base == ".env", startsWithAny(base, ".env. .env- .env_ .env*"), strings.HasSuffix(base, ".env"):
		return !listed("process.env meta.env import.meta.env go.env", base)
	case endsWithAny(base, ".pem"):
		return containsAny(base, "key priv")
	case endsWithAny(base, ".key .p12 .pfx .p8 .jks .keystore .tfstate"):
		return base[0] != '.'
	case endsWithAny(base, dataEndings):
		stem := strings.TrimPrefix(strings.TrimSuffix(base, path.Ext(base)), ".")
		return listed("secrets credentials passwords", stem) ||
			path.Ext(base) == ".json" && containsAny(stem, "client_secret service-account service_account serviceaccountkey adminsdk secrets.")
	}
	return listed(".envrc .npmrc .netrc .pgpass .pypirc .git-credentials .htpasswd .dev.vars", base)
}

// secretPrinters maps a program to the subcommands with which it prints a stored secret.
var secretPrinters = map[string][]string{
	"gh":          {"auth token"},
	"git":         {"credential fill"},
	"gcloud":      {"auth print-access-token", "secrets versions access"},
	"aws":         {"secretsmanager get-secret-value", "configure export-credentials", "configure get aws_secret_access_key"},
	"az":          {"account get-access-token", "keyvault secret show"},
	"vault":       {"kv get", "read"},
	"op":          {"read", "item get"},
	"pass":        {"show"},
	"secret-tool": {"lookup"},
	"security":    {"find-generic-password", "find-internet-password", "dump-keychain"},
}

// printsSecret reports whether the program asks a keychain or a secrets service for a secret.
func printsSecret(run *shell.Run) bool {
	switch run.Name {
	case "gpg":
		return run.HasArg("--export-secret-keys", "--export-secret-key")
	case "kubectl":
		return run.HasArg("get") && run.HasArg("secret", "secrets") && startsWithAny(run.Options("o output n").Value("o output"), "json yaml")
	}
	for _, subcommand := range secretPrinters[run.Name] {
		if strings.HasPrefix(joinTexts(run.Options("").Operands)+" ", subcommand+" ") {
			return true
		}
	}
	return false
}

// printsEnvironment reports whether the program puts out all environment variables.
func printsEnvironment(run *shell.Run) bool {
	if !run.IsShell() && containsAny(run.Code.Text, "os.environ) os.environ, process.env)") {
		return true
	}
	return listed("env printenv set export", run.Name) && len(run.Args) == 0 || run.Name == "export" && run.Arg(0) == "-p"
}

// isSecretVariable reports whether a variable's name says that it holds a credential.
func isSecretVariable(name string) bool {
	return hasWord(name, "token secret secrets password passwd key apikey pat credentials") && !hasWord(name, "public pub file path url name")
}

func joinTexts(words []shell.Word) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return strings.Join(texts, " ")
}
