package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDescribe(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"shop/.git/HEAD":               "ref: refs/heads/fix/total\n",
		"shop/.git/worktrees/tax/HEAD": "ref: refs/heads/tax\r\n",
		"shop-tax/.git":                "gitdir: ../shop/.git/worktrees/tax\n",
		"detached/.git/HEAD":           "0123456789abcdef0123456789abcdef01234567\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]string{
		"shop/src/cart": "shop fix/total", "shop-tax": "shop-tax tax", "detached": "detached 0123456", "notes": "notes ",
	} {
		if project, branch := Describe(filepath.Join(root, dir)); project+" "+branch != want {
			t.Errorf("%s: got %s %s, want %s", dir, project, branch, want)
		}
	}
}

func FuzzDescribe(f *testing.F) {
	f.Add("ref: refs/heads/main\r\nmore")
	f.Add("0123")
	root := f.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".git"), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, head string) {
		if err := os.WriteFile(filepath.Join(root, ".git", "HEAD"), []byte(head), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, branch := Describe(root); !strings.Contains(head, branch) || strings.Contains(branch, "\n") {
			t.Errorf("the branch is %q", branch)
		}
	})
}
