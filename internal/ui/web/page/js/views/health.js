// An agent's findings, its scores with what took points off, and its subagents.

import { progressOf } from '../data/agents.js';
import { agentPath } from '../data/http.js';
import { resource } from '../data/resources.js';
import { h } from '../lib/dom.js';
import { money, plural, sentence, words } from '../lib/format.js';
import { meter, tag } from '../parts/badges.js';
import { findingCard, findingsOf } from '../parts/finding.js';
import { heading, loaded, notice } from '../parts/layout.js';

const verdictTone = (verdict) => ({ ok: 'good', warning: 'warn', critical: 'bad' })[verdict];

export const reviewOf = (agent) => resource(agentPath(agent.ref, '/findings'), progressOf(agent));

export function healthTab(agent) {
  return loaded(reviewOf(agent), (review) => {
    const findings = findingsOf(review);
    return [
      review.tests?.passed === false && failedRun(review.tests),
      findings.map((finding) => findingCard(agent, finding)),
      !findings.length && notice('good', 'idle', `No check has found anything in ${plural(review.steps, 'step')}.`),
      review.scores.security == null && notice('warn', 'warning', 'Security was not checked.'),
      heading('Scores'),
      h('.stats', ['health', 'efficiency', 'context', 'security'].map((name) => score(name, review.scores[name], review.deductions?.[name] ?? []))),
      review.subagents?.length > 0 && [heading('Subagents', review.subagents.length), h('.panel.lines', review.subagents.map(subagent))],
    ];
  });
}

function failedRun({ kind, command, stale }) {
  return notice('warn', 'warning', `The last ${kind === 'build' ? 'build' : 'test run'} failed: `, h('code', command), stale ? '. Code was edited after it.' : '.');
}

function score(name, value, losses) {
  if (value == null) return null;
  const [good, fair] = name === 'security' ? [100, 50] : [80, 60];
  return h('.stat', h('span.label', sentence(name)), h('strong', value),
    meter(value / 100, value >= good ? 'good' : value >= fair ? 'warn' : 'bad'),
    losses.map(({ cause, points }) => h('span.loss', h('span', words(cause)), h('span', `−${points}`))));
}

function subagent(review) {
  return h('.entry', h('span.text', review.title || review.agent || review.session_id),
    h('span.aside', `${plural(review.steps, 'step')} · ${money(review.cost_usd)}`), tag(verdictTone(review.verdict), review.verdict));
}
