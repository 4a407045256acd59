package agent

// Footprint is what an agent program keeps on a machine and how it is started. The security checks know every
// program's, since one agent can reach what belongs to another.
type Footprint struct {
	Program  string
	Commands []string
	// Homes are its folders, such as ".claude", in the user's home or in a project. Each may hold a folder of skills.
	Homes []string
	// ProjectSkills means that it also loads the folder "skills" at the top of the project.
	ProjectSkills bool
	// Logins are the files and folders with its credentials, from "~".
	Logins []string
	// Settings are the ends of the paths of its settings.
	Settings []string
	// UnguardedFlags and UnguardedSettings turn off its permission checks.
	UnguardedFlags, UnguardedSettings []string
}
