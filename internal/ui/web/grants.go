package web

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"
)

// Kind says who holds a grant's secret.
type Kind string

// The kinds of grant.
const (
	KindLink    Kind = "link"    // in a sign-in URL
	KindBrowser Kind = "browser" // in a cookie
	KindToken   Kind = "token"   // in a script
)

const (
	// linkLife is how long a sign-in link works.
	linkLife = time.Hour
	// openedLinkLife is the most that is left once it has been opened, and so is in a browser's history. That allows
	// for a second device, and for a chat's preview or a camera's own browser, which get there first.
	openedLinkLife = 5 * time.Minute
	// browserLife is how long a browser stays signed in without being used.
	browserLife = 30 * 24 * time.Hour
	// noteUseEvery keeps a busy page from writing to the disk with every request.
	noteUseEvery = time.Minute
	idLength     = 8
)

// Grant is one way in. Only a hash of its secret is kept.
type Grant struct {
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Name    string    `json:"name"`
	Control bool      `json:"control"`
	Created time.Time `json:"created"`
	Used    time.Time `json:"used"`
	// Expires is nil for a token.
	Expires *time.Time `json:"expires"`

	hash, pageKeyHash string
}

// storedGrant is a grant's file. Its name is the secret's hash, and its time of change is the last use.
type storedGrant struct {
	Kind        Kind      `json:"kind"`
	Name        string    `json:"name"`
	Control     bool      `json:"control"`
	Created     time.Time `json:"created"`
	PageKeyHash string    `json:"page_key_hash,omitempty"`
}

// Grants is a folder with one file a grant. So no lock is needed, and what one process revokes is gone for all.
type Grants struct{ dir string }

// GrantsIn gives the grants of a state folder.
func GrantsIn(stateDir string) Grants { return Grants{filepath.Join(stateDir, "web", "sign-ins")} }

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (g Grants) path(hash string) string { return filepath.Join(g.dir, hash+".json") }

// openedPath is an empty file, made when a link is first opened. Writing to the grant could bring back a revoked one.
func (g Grants) openedPath(hash string) string { return filepath.Join(g.dir, hash+".opened") }

func (g Grants) add(stored storedGrant) (secret string, grant Grant, err error) {
	secret, stored.Created = rand.Text(), time.Now().Truncate(time.Second)
	if err := writePrivate(g.path(hashOf(secret)), stored); err != nil {
		return "", Grant{}, fmt.Errorf("cannot save the sign-in: %w; check that its folder can be written", err)
	}
	_, _ = g.List() // which removes those that have expired
	grant, _ = g.load(hashOf(secret))
	return secret, grant, nil
}

func writePrivate[T any](path string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// NewToken makes a bearer token, which lasts until it is revoked.
func (g Grants) NewToken(name string, control bool) (secret string, grant Grant, err error) {
	return g.add(storedGrant{Kind: KindToken, Name: name, Control: control})
}

// NewLink makes a URL that signs a browser in to the dashboard at base.
func (g Grants) NewLink(base string, control bool) (link string, grant Grant, err error) {
	secret, grant, err := g.add(storedGrant{Kind: KindLink, Name: base, Control: control})
	return base + signInPath + "?" + linkParameter + "=" + secret, grant, err
}

// admit gives a browser that has opened a link a secret of its own.
func (g Grants) admit(link Grant, name, pageKey string) (secret string, err error) {
	if mark, err := os.OpenFile(g.openedPath(link.hash), os.O_CREATE, 0o600); err == nil { // or else add fails too
		_ = mark.Close()
	}
	secret, _, err = g.add(storedGrant{Kind: KindBrowser, Name: name, Control: link.Control, PageKeyHash: hashOf(pageKey)})
	return secret, err
}

// load gives the grant with that hash, unless it is unreadable, has been revoked or has expired.
func (g Grants) load(hash string) (Grant, bool) {
	file, err := os.Open(g.path(hash))
	if err != nil {
		return Grant{}, false
	}
	defer file.Close()
	var stored storedGrant
	info, err := file.Stat()
	if err != nil || json.NewDecoder(file).Decode(&stored) != nil {
		return Grant{}, false
	}
	grant := Grant{
		ID: hash[:idLength], Kind: stored.Kind, Name: stored.Name, Control: stored.Control, Created: stored.Created,
		Used: info.ModTime().Truncate(time.Second), hash: hash, pageKeyHash: stored.PageKeyHash,
	}
	switch grant.Kind {
	case KindLink:
		grant.Expires = new(grant.Created.Add(linkLife))
		if opened, err := os.Stat(g.openedPath(hash)); err == nil && opened.ModTime().Add(openedLinkLife).Before(*grant.Expires) {
			grant.Expires = new(opened.ModTime().Add(openedLinkLife).Truncate(time.Second))
		}
	case KindBrowser:
		grant.Expires = new(grant.Used.Add(browserLife))
	}
	if grant.Expires != nil && time.Now().After(*grant.Expires) {
		_ = g.remove(grant) // it stays refused either way
		return Grant{}, false
	}
	return grant, true
}

// use is load, and notes the time.
func (g Grants) use(hash string) (Grant, bool) {
	grant, valid := g.load(hash)
	if now := time.Now(); valid && now.Sub(grant.Used) > noteUseEvery {
		_ = os.Chtimes(g.path(hash), now, now) // unlike a write, this cannot bring back a revoked grant
	}
	return grant, valid
}

func (g Grant) hasPageKey(key string) bool {
	return subtle.ConstantTimeCompare([]byte(hashOf(key)), []byte(g.pageKeyHash)) == 1
}

// List gives the grants that work, oldest first.
func (g Grants) List() ([]Grant, error) {
	entries, err := os.ReadDir(g.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the sign-ins: %w; make that a folder of your own", err)
	}
	grants := []Grant{}
	for _, entry := range entries {
		if hash, isGrant := strings.CutSuffix(entry.Name(), ".json"); isGrant && len(hash) == 2*sha256.Size {
			if grant, valid := g.load(hash); valid {
				grants = append(grants, grant)
			}
		}
	}
	slices.SortStableFunc(grants, func(a, b Grant) int { return a.Created.Compare(b.Created) })
	return grants, nil
}

func (g Grants) remove(grant Grant) error {
	if err := os.Remove(g.path(grant.hash)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot revoke %s: %w; check that its folder can be written", grant.ID, err)
	}
	_ = os.Remove(g.openedPath(grant.hash)) // only a link has one
	return nil
}

// Revoke ends the grants that match. With a browser it ends every link too, or that browser could sign in again.
func (g Grants) Revoke(matches func(Grant) bool) ([]Grant, error) {
	grants, err := g.List()
	if err != nil {
		return nil, err
	}
	withLinks := slices.ContainsFunc(grants, func(grant Grant) bool { return grant.Kind == KindBrowser && matches(grant) })
	grants = slices.DeleteFunc(grants, func(grant Grant) bool { return !matches(grant) && (!withLinks || grant.Kind != KindLink) })
	for _, grant := range grants {
		err = errors.Join(err, g.remove(grant))
	}
	return grants, err
}
