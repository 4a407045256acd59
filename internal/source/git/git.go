// Package git tells a folder's project and branch from the repository's files, without running git.
package git

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

const shortCommit = 7

// Describe gives the name of the working tree that holds dir, and its branch or, when detached, its commit. Outside
// a repository the project is the folder's own name.
func Describe(dir string) (project, branch string) {
	if dir == "" {
		return "", ""
	}
	root := Root(dir)
	if root == "" {
		return filepath.Base(dir), ""
	}
	return filepath.Base(root), branchOf(readHead(root))
}

func readHead(root string) string {
	gitDir := filepath.Join(root, ".git")
	// In a worktree or a submodule, .git is a file that names the real folder.
	if link, found := strings.CutPrefix(firstLine(gitDir), "gitdir: "); found {
		if gitDir = link; !filepath.IsAbs(link) {
			gitDir = filepath.Join(root, link)
		}
	}
	return firstLine(filepath.Join(gitDir, "HEAD"))
}

func branchOf(head string) string {
	name, attached := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case !attached:
		return head[:min(len(head), shortCommit)]
	case name == ".invalid": // the reftable format keeps the branch elsewhere
		return ""
	}
	return name
}

func firstLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4096))
	line, _, _ := strings.Cut(string(start), "\n")
	return strings.TrimSpace(line)
}
