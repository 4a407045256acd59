// What the security checks have found, over all agents.

import { agentLink } from '../data/router.js';
import { state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { plural, sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { severityTone, stateIcon, tag } from '../parts/badges.js';
import { findingCard, findingsOf } from '../parts/finding.js';
import { empty, heading, loaded, notice } from '../parts/layout.js';
import { reviewOf } from './health.js';
import { securitySkipped, whereabouts } from './list.js';

// Each is one request.
const MOST_AGENTS = 20;

export function securityView() {
  const checked = state.agents.filter((agent) => agent.scores?.security != null);
  const marked = checked.filter((agent) => agent.scores.security < 100).sort((a, b) => a.scores.security - b.scores.security);
  const asking = state.agents.filter((agent) => agent.dialog?.risk?.reasons?.length);
  const unchecked = state.agents.length - checked.length;
  return h('.page.scrolls', { key: 'security' }, h('.column.narrow',
    h('.page-head', h('h1', 'Security')),
    asking.length > 0 && h('section.group', heading('Waiting for approval', asking.length), asking.map(pending)),
    marked.length > 0 && h('section.group', heading('Found in their logs', marked.length),
      marked.map((agent, i) => [
        title(agent, tag('plain', `Score ${agent.scores.security}`), 'health'),
        i < MOST_AGENTS && loaded(reviewOf(agent), (review) =>
          findingsOf(review).filter(({ kind }) => kind === 'security').map((finding) => findingCard(agent, finding))),
      ])),
    !checked.length && empty('security', 'No log is being checked',
      state.agents.some(securitySkipped) ? 'The config turns the security checks off. ' : 'No agent has a known log yet. ',
      'A call that waits for approval is always checked.'),
    checked.length > 0 && !marked.length && empty('safe', 'Nothing found', `No security check has fired for ${plural(checked.length, 'agent')}.`),
    checked.length > 0 && unchecked > 0 && notice('plain', 'unknown', `Not checked: ${plural(unchecked, 'agent')} with no known log, or on a machine where the checks are off.`)));
}

function title(agent, badge, tab) {
  return h('a.card-head', { href: agentLink(agent.ref, tab) }, stateIcon(agent),
    h('span.who', h('span.name', h('strong', agent.name)), whereabouts(agent, state.hosts.length > 0)), badge, icon('next'));
}

function pending(agent) {
  const { subject, risk } = agent.dialog;
  return h('article.card.panel', title(agent, tag(severityTone(risk.level), `${sentence(risk.level)} risk`)),
    subject && h('pre.subject', subject), risk.reasons.map((reason) => h('p', sentence(reason.message))));
}
