// One agent: what it asks, and its tabs.

import { toggleMute } from '../data/actions.js';
import { selectedAgent } from '../data/agents.js';
import { agentLink } from '../data/router.js';
import { mayControl, state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { money } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { contextGauge, heldFor, sparkline, stateIcon, stateWord, tag, toneOf, verdictTag } from '../parts/badges.js';
import { composer } from '../parts/composer.js';
import { dialogPanel, withoutDialog } from '../parts/dialog.js';
import { empty, notice } from '../parts/layout.js';
import { explainTab } from './explain.js';
import { healthTab } from './health.js';
import { whereabouts } from './list.js';
import { screenTab } from './screen.js';
import { stepsTab } from './steps.js';

export const TABS = [
  { name: 'screen', title: 'Screen', view: screenTab },
  { name: 'health', title: 'Health', view: healthTab },
  { name: 'steps', title: 'Steps', view: stepsTab },
  { name: 'explain', title: 'Explain', view: explainTab },
];

export const currentTab = () => TABS.find(({ name }) => name === state.route.tab) ?? TABS[0];

export function agentView() {
  const agent = selectedAgent();
  if (!agent) {
    return h('.agent', { key: 'gone' }, empty('idle', 'This agent has ended', h('a.button', { href: '#/' }, 'Show the others')));
  }
  const tab = currentTab();
  // The frame stays from one agent to the next. Whatever acts on an agent, or scrolls, has its key and does not.
  return h('.agent', { key: 'agent' },
    header(agent),
    h('.agent-body.scrolls', { key: agent.ref },
      summary(agent),
      agent.stale && notice('warn', 'stale', `${agent.host} is out of reach. This is how the agent was last seen.`),
      agent.dialog && h('section.card.panel', { class: `is-${toneOf(agent)}` }, dialogPanel(agent)),
      h('nav.tabs', { 'aria-label': 'About this agent' }, TABS.map(({ name, title }) =>
        h('a', { href: agentLink(agent.ref, name), 'aria-current': name === tab.name }, title,
          name === 'health' && agent.open_findings?.length > 0 && tag('warn', agent.open_findings.length)))),
      h('.tab', { key: tab.name }, tab.view(agent))),
    composer(agent));
}

function header(agent) {
  const mute = agent.muted ? 'Unmute its alerts' : 'Mute its alerts';
  return h('header.agent-head',
    h('a.icon-button.back', { href: '#/', 'aria-label': 'Back to the list' }, icon('back')),
    stateIcon(agent),
    h('.who', h('h1.name', h('strong', agent.name)), whereabouts(agent, state.hosts.length > 0)),
    h('button.icon-button', {
      key: agent.ref, type: 'button', title: mute, 'aria-label': mute, disabled: !mayControl(agent), onclick: () => toggleMute(agent),
    }, icon(agent.muted ? 'muted' : 'bell')),
    h('a.icon-button.shut', { href: '#/', 'aria-label': 'Close' }, icon('close')));
}

function summary(agent) {
  const word = stateWord(agent);
  return h('.summary', { class: `is-${toneOf(agent)}` },
    h('.figures',
      tag(toneOf(agent), `${word} ${heldFor(agent)}`), verdictTag(agent),
      h('span.measures', sparkline(agent.pulse), contextGauge(agent), agent.cost_usd != null && h('span.cost', money(agent.cost_usd)))),
    agent.asked && h('p.asked', agent.asked),
    !agent.dialog && ['blocked', 'error', 'unknown'].includes(agent.state) && withoutDialog(agent));
}
