// How the list is grouped and filtered. The order within a group is the server's.

import { memo } from '../lib/dom.js';
import { state } from './state.js';

export const GROUPS = [
  { name: 'needed', title: 'Needs you', icon: 'blocked' },
  { name: 'idle', title: 'Idle', icon: 'idle' },
  { name: 'working', title: 'Working', icon: 'working' },
  { name: 'unknown', title: 'Unknown', icon: 'unknown' },
  { name: 'stale', title: 'Out of reach', icon: 'stale' },
];

export function groupOf(agent) {
  if (agent.stale) return 'stale';
  if (agent.state === 'blocked' || agent.state === 'error') return 'needed';
  return agent.state === 'idle' || agent.state === 'working' ? agent.state : 'unknown';
}

export const neededCount = () => (state.agents ?? []).filter((agent) => groupOf(agent) === 'needed').length;
export const placeOf = (agent) => (agent.via ? `via ${agent.via}` : [agent.project, agent.branch].filter(Boolean).join('@'));

/** One line on what it asks, does or last said. */
export function doingOf(agent) {
  if (agent.dialog) return agent.dialog.subject || agent.dialog.question || agent.detail;
  if (agent.state === 'working') return agent.step || agent.asked || agent.detail;
  return (agent.state === 'idle' && agent.reply) || agent.detail;
}

/** The groups that have an agent which passes the filter. */
export const shownGroups = () => grouped(state.filter, state.agents);

const grouped = memo(({ text, group, host }, all) => {
  const wanted = text.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (agent) => {
    const known = [agent.name, placeOf(agent), agent.program, agent.host, agent.state, agent.verdict, doingOf(agent)].join(' ').toLowerCase();
    return wanted.every((word) => known.includes(word));
  };
  const passing = (all ?? []).filter((agent) => (!host || agent.host === host) && (!wanted.length || hasWords(agent)));
  return GROUPS.filter(({ name }) => !group || name === group)
    .map((each) => ({ ...each, agents: passing.filter((agent) => groupOf(agent) === each.name) }))
    .filter(({ agents }) => agents.length);
});

export const shownAgents = () => [].concat(...shownGroups().map(({ agents }) => agents));
export const selectedAgent = () => state.byRef.get(state.route.ref);

/** Changes whenever the agent's log may have grown. */
export function progressOf(agent) {
  return JSON.stringify([agent.transcript, agent.state, agent.step, agent.reply, agent.cost_usd, agent.pulse, agent.open_findings, agent.verdict]);
}
