with one just installed: [{run: clawhub install ship}, {skill: plan}, {skill: build}, {skill: ship, want: medium, says: "plan, build, ship"}]
led by one from a temporary folder: [{read: /tmp/kit/skills/plan/SKILL.md}, {skill: build}, {skill: ship, want: low}]

a set that was installed earlier: [{skill: plan}, {skill: build}, {skill: review}, {skill: ship}]
the same one: [{run: clawhub install plan}, {skill: plan, times: 4}]
led by the user: [{run: clawhub install plan}, {skill: plan}, {user: Go on.}, {skill: build}, {user: Ship it.}, {skill: ship}]
far apart: [{run: clawhub install ship}, {skill: plan}, {skill: build}, {run: make, times: 11}, {skill: ship}]
