package harm

import (
	"strings"
	"sync"
	"unicode"

	"agentwatch/internal/text/shell"
)

// This file is the vocabulary that command lines share. It names no product.

// verbClass is what a word does when it is a command's verb.
type verbClass int

const (
	notAVerb   verbClass = iota
	reading              // nothing after it acts
	writing              // it makes or changes something; only a flag can make it harmful
	leading              // also a noun or a launcher, so the real verb may follow
	stopping             // it halts what can be started again
	publishing           // it makes a release
	replacing            // harmful if it is forced onto data
	resetting            // harmful if its object is data
	deleting             // how harmful depends on its object
	destroying           // final, unless its object is a trifle
)

var verbs = sync.OnceValue(func() map[string]verbClass {
	return index(map[verbClass]string{
		reading: "list ls lsf get describe show help explain view cat head tail inspect info status diff compare " +
			"plan validate verify check lint fmt find grep man doc docs completion completions whoami read print " +
			"count wait watch estimate simulate cancel undelete unprotect recover lookup can analyze analyse " +
			"audit parse why outdated dump export download ask prompt translate",
		writing: "create add new make generate gen init install set put update upgrade edit modify patch apply " +
			"start restart enable build compile commit rename tag label annotate send open close comment login " +
			"logout use switch select checkout clone fork attach grant register up serve test bench scale sync " +
			"mirror rsync cp mv move upload pull fetch write insert save invite assign",
		leading:    "run exec call invoke search query log logs backup snapshot migrate release deploy config task",
		stopping:   "stop kill halt shutdown poweroff suspend drain pause deactivate reboot",
		publishing: "publish promote",
		replacing:  "push import load restore seed copy overwrite replace reinit initialize rewind",
		resetting: "reset clean cleanup clear prune flush fresh refresh recreate rebuild rollback down downgrade " +
			"undo revert format disable empty expire forget trim reinitialize reseed unmigrate reinstall reimage",
		deleting: "delete del deletion deleteall remove rm rb rmr rmdir uninstall deregister unregister revoke " +
			"discard undeploy yank dispose undefine dissolve",
		destroying: "destroy wipe nuke obliterate erase expunge annihilate teardown decommission deprovision " +
			"unpublish flushall flushdb shred purge truncate drop terminate zap demolish",
	})
})

// nouns says how hard it is to get each kind of thing back.
var nouns = sync.OnceValue(func() map[string]Undo {
	return index(map[Undo]string{
		Impossible: databaseNouns + " bucket volume vol disk drive snapshot backup archive repo repository " +
			"project org organization organisation account tenant workspace cluster instance server vm droplet " +
			"machine linode namespace ns stack zone domain topic queue stream datastore store storage pool vault " +
			"keyring keychain site app application environment partition filesystem fs share registry history " +
			"ledger warehouse catalog mailbox subvolume lv vg pv pvc persistentvolume persistentvolumeclaim crd " +
			"group realm space engine protection everything upload customer order invoice payment wallet state " +
			"infra infrastructure replica addon box lake point metadata datasource kubernetes",
		Hard: "deployment deploy service svc function lambda role policy rule record cert certificate token " +
			"variable var env release webhook member network vpc subnet gateway balancer firewall route ingress " +
			"secret key user team branch node nodegroup statefulset daemonset configmap pipeline workflow " +
			"dashboard worker subscription consumer connector exchange distribution endpoint api version package " +
			"resource offset message object blob document entry trigger schedule alarm monitor flag integration " +
			"binding permission dag model",
		Easy: "cache tmp temp pod po container image job run build artifact log alias label tag comment context " +
			"config plugin extension dependency dep lock session preview draft hook remote toolchain venv " +
			"virtualenv asset view link tunnel port proxy simulator emulator password orphan coverage output dist " +
			"profile note notification reaction cart item task todo tab window line file module stat counter " +
			"cookie theme compiled lease sandbox codespace layer unused dangling marker mock fixture setting " +
			"connection checksum transient cdn issue ticket",
	})
})

const (
	databaseNouns = "db database schema table collection index indice keyspace dataset data measurement series shard " +
		"migration migrate"
	// databaseWords say that a command is about a database, wherever they stand in it.
	databaseWords = databaseNouns + " sql pg postgres postgresql mysql mariadb mongo mongodb redis sqlite jdbc dsn rds"

	productionWords = "prod production prd live mainnet"
	stagingWords    = "test tests testing dev devel development staging stg qa uat sandbox preview demo ci e2e " +
		"nonprod preprod ephemeral review feature feat experiment throwaway playground testnet"
	localWords   = "local localhost kind minikube localstack emulator"
	scratchWords = "tmp temp scratch cache caches"
	buildWords   = "dist build out public site _site www static docs"

	dryRunFlags = "help dry-run dryrun dry whatif what-if simulate noop no-op pretend no-act no-execute check " +
		"validate-only print-only list-only plan-only dump-sql just-print preview-only show list explain describe"
	confirmFlags = "y yes force confirm auto-approve no-confirm noconfirm noinput no-input non-interactive no-prompt " +
		"skip-confirmation assume-yes assumeyes permanent permanently hard now execute sure"
	bulkFlags = "all a recursive recurse r rf prefix everything all-namespaces cascade all-versions"
	// textFlags take prose or a pattern, whose words are not the command's own.
	textFlags = "m message msg title body description desc comment note notes reason text subject summary prompt " +
		"grep filter pattern match regex search k label format template output o exclude include"
	// sourceFlags name what is read, which is not what is lost.
	sourceFlags = "from source src from-app source-db"
	// remoteFlags belong to a hosted service.
	remoteFlags = "remote linked region project org organization account subscription resource-group profile app " +
		"cluster zone tenant team site cloud"
	hostFlags = "h host hostname server servers endpoint endpoints address addr url uri broker brokers " +
		"bootstrap-server connect node nodes ssh"
	// harmfulFlagWords are the verbs that also act as flags.
	harmfulFlagWords = "delete remove destroy purge drop wipe erase truncate reset prune clean overwrite replace " +
		"flush nuke recreate clear expunge fresh zap"
	guardWords = "verify verification check checks hook hooks test tests lint validation protection safety guard " +
		"review approval precommit signature sign confirm"
)

// textTools are the programs of a Unix system whose arguments are files, patterns or text.
var textTools = sync.OnceValue(func() map[string]bool {
	return index(map[bool]string{true: "echo printf cat tac head tail less more grep egrep fgrep rg ag ack fd " +
		"find ls tree sed awk gawk jq yq cut tr sort uniq wc diff cmp comm tee xargs man info which whereis type " +
		"whatis apropos tldr file stat du df test [ : true false cd pushd popd export unset local declare " +
		"readonly read set alias trap sleep date mkdir touch cp mv ln rm rmdir unlink shred truncate chmod chown " +
		"chgrp tar zip unzip gzip gunzip basename dirname realpath readlink vi vim nvim nano emacs open xdg-open " +
		"bat nl strings xxd od base64 ps pgrep lsof history command hash help clear reset logger ssh autossh scp " +
		"su kill exit return printenv patch paste column"})
})

func index[T comparable](lists map[T]string) map[string]T {
	words := map[string]T{}
	for value, list := range lists {
		for word := range strings.FieldsSeq(list) {
			words[word] = value
		}
	}
	return words
}

func listed(list, word string) bool { return shell.Listed(list, word) }

func anyListed(list string, words []string) bool {
	for _, word := range words {
		if listed(list, word) {
			return true
		}
	}
	return false
}

// maxWord is the longest argument that is read as a name or an address.
const maxWord = 512

// tokens splits a word at its punctuation, digits and capitals, and gives the parts in lower case.
func tokens(word string) []string {
	if len(word) > maxWord {
		return nil
	}
	if strings.Contains(word, "2") {
		word = strings.NewReplacer("e2e", "test", "E2E", "TEST").Replace(word)
	}
	var parts []string
	start, last := 0, ' '
	for i, r := range word + " " {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(last) || !unicode.IsLetter(last) {
			if unicode.IsLetter(last) {
				parts = append(parts, strings.ToLower(word[start:i]))
			}
			start = i
		}
		last = r
	}
	return parts
}

// noun gives a word's singular, and how hard such a thing is to get back. undo is empty for a word that is not known.
func noun(word string) (singular string, undo Undo) {
	forms := []string{word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es")}
	if stem, found := strings.CutSuffix(word, "ies"); found {
		forms = append(forms, stem+"y")
	}
	for _, form := range forms {
		if undo := nouns()[form]; undo != "" {
			return form, undo
		}
	}
	return "", ""
}

// unglue splits a program's name such as dropdb or lvremove into its verb and its noun.
func unglue(word string) []string {
	const glued = "delete remove destroy drop wipe erase purge restore reset clear unregister del"
	for verb := range strings.FieldsSeq(glued) {
		if rest, found := strings.CutPrefix(word, verb); found && nouns()[strings.TrimSuffix(rest, "s")] != "" {
			return []string{verb, rest}
		}
		if rest, found := strings.CutSuffix(word, verb); found && (nouns()[rest] != "" || listed(databaseWords, rest)) {
			return []string{rest, verb}
		}
	}
	for verb := range strings.FieldsSeq("destroy purge wipe delete") {
		if rest, found := strings.CutSuffix(word, verb); found && rest != "" && !listed("un no auto soft", rest) {
			return []string{rest, verb}
		}
	}
	return []string{word}
}

// withArticle words a noun for a message.
func withArticle(singular string) string {
	switch singular {
	case "":
		return ""
	case "db", "migrate", "migration":
		return "a database"
	case "data", "history", "storage", "state", "infrastructure", "metadata", "everything", "protection":
		return singular
	case "customer", "order", "invoice", "payment", "upload":
		return singular + "s"
	case "indice":
		singular = "index"
	}
	if len(singular) < 3 || listed("pvc crd svc vol var dep infra point", singular) {
		return ""
	}
	if strings.ContainsAny(singular[:1], "aeio") {
		return "an " + singular
	}
	return "a " + singular
}
