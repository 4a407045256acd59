package notify

import (
	"slices"

	"agentwatch/internal/agent"
)

// ownAnswer stands for an option in which the person writes, since its label is what they have typed so far.
const ownAnswer = "(your own answer)"

// withoutDrafts returns a copy of an alert without what the person has typed and not sent.
func withoutDrafts(alert agent.Alert) agent.Alert {
	alert.Agent.BoxText, alert.Agent.Dialog = "", withoutTypedAnswer(alert.Agent.Dialog)
	if alert.Delivery != nil {
		d := *alert.Delivery
		d.Dialog, d.Next = withoutTypedAnswer(d.Dialog), withoutTypedAnswer(d.Next)
		alert.Delivery = &d
	}
	alert.Group = slices.Clone(alert.Group)
	for i, member := range alert.Group {
		alert.Group[i] = withoutDrafts(member)
	}
	return alert
}

func withoutTypedAnswer(dialog *agent.Dialog) *agent.Dialog {
	if dialog == nil {
		return nil
	}
	d := *dialog
	d.Options = slices.Clone(d.Options)
	for i, option := range d.Options {
		if option.TakesText {
			d.Options[i].Label = ownAnswer
		}
	}
	return &d
}
