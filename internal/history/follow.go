package history

import (
	"context"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Follower reviews one session as it grows, with no agent to go with it. It is not safe for concurrent use.
type Follower struct {
	log   transcript.Log
	rules Rules
	// reviewers are by the key of their log.
	reviewers map[string]*Reviewer
	subagents []transcript.Log
	secrets   secret.Known
}

// NewFollower has read nothing yet.
func NewFollower(log transcript.Log, rules Rules) *Follower {
	return &Follower{log: log, rules: rules, reviewers: map[string]*Reviewer{}}
}

// Update reads what is new. The review is nil if nothing is. With rescan it also looks for new subagents, which
// reads whole folders. One whose log cannot be read is left out.
func (f *Follower) Update(ctx context.Context, rescan bool) (*Review, error) {
	changed := len(f.reviewers) == 0
	read := func(log transcript.Log) (*Reviewer, error) {
		if f.reviewers[log.Key()] == nil {
			f.reviewers[log.Key()] = NewReviewer(log, f.rules)
		}
		return f.reviewers[log.Key()], f.reviewers[log.Key()].Read(ctx, func(entry agent.Entry) {
			changed = true
			Learn(&f.secrets, entry)
		})
	}
	if rescan || changed {
		f.subagents = Subagents(f.log)
	}
	own, err := read(f.log)
	if err != nil {
		return nil, err
	}
	var others []*Reviewer
	for _, log := range f.subagents {
		if subagent, err := read(log); err == nil {
			others = append(others, subagent)
		}
	}
	if !changed {
		return nil, nil
	}
	review := own.Review()
	for _, subagent := range others {
		review.AddSubagent(subagent.Review())
	}
	review.MaskKnown(&f.secrets)
	return review, nil
}
