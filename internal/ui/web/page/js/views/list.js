// Every agent, the one most in need first: cards for those that need you, and rows for the rest.

import { GROUPS, doingOf, groupOf, placeOf, shownAgents, shownGroups } from '../data/agents.js';
import { agentLink } from '../data/router.js';
import { change, now, redraw, state } from '../data/state.js';
import { h, memo } from '../lib/dom.js';
import { duration, money, plural, sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { contextGauge, heldFor, sparkline, stateIcon, stateWord, tag, thisMinute, toneOf, verdictTag } from '../parts/badges.js';
import { dialogPanel, withoutDialog } from '../parts/dialog.js';
import { empty, heading, notice } from '../parts/layout.js';
import { quotaMeters } from '../parts/quota.js';

// Nobody answers more at one sitting. The others are rows, and move up.
const MOST_CARDS = 12;

// Rows are drawn a few screens ahead of the person, so that a list of any length is as quick as a short one.
const ROWS_AHEAD = 40;

let mostRows = ROWS_AHEAD;

export const setFilter = (fields) => change({ filter: { ...state.filter, ...fields } });

export const securitySkipped = (agent) => Boolean(agent.scores) && agent.scores.security == null;

function drawMoreRows({ target: list }) {
  if (list.scrollHeight - list.scrollTop > 2 * list.clientHeight || mostRows >= state.agents.length) return;
  mostRows += ROWS_AHEAD;
  redraw();
}

export function listView() {
  const beside = Boolean(state.route.ref);
  const groups = shownGroups();
  const selected = shownAgents().findIndex(({ ref }) => ref === state.route.ref);
  mostRows = Math.max(mostRows, selected + 2, Math.ceil(innerHeight / 40));
  const skipped = state.agents.filter(securitySkipped).length;
  const room = { rows: mostRows };
  return h('.list.scrolls', { key: 'list', onscroll: drawMoreRows }, h('.column',
    state.problems.map((problem) => notice('warn', 'warning', h('strong', `${sentence(problem.source)}: `), problem.message)),
    skipped > 0 && notice('warn', 'warning', `Security was not checked for ${plural(skipped, 'agent')}.`),
    state.agents.length > 0 && toolbar(),
    hostChips(),
    groups.map((group) => room.rows > 0 && section(group, beside, room)),
    !groups.length && nobody(),
    !beside && quotaMeters()));
}

function toolbar() {
  const { text, group } = state.filter;
  return h('.toolbar', { key: 'toolbar' },
    h('.counts', { role: 'group', 'aria-label': 'Show only' }, GROUPS.filter(({ name }) => name !== 'stale').map(({ name, title, icon: shape }) => {
      const count = state.agents.filter((agent) => groupOf(agent) === name).length;
      return (name !== 'unknown' || count > 0 || group === name) && h('button.count', {
        key: name, type: 'button', class: count ? `is-${shape}` : 'is-plain', 'aria-pressed': group === name,
        onclick: () => setFilter({ group: group === name ? '' : name }),
      }, h('strong', count), h('span', icon(shape), title));
    })),
    h('label.search', { class: state.agents.length < 9 && !text && 'spare' }, icon('search'), h('input', {
      type: 'search', value: text, placeholder: 'Filter', 'aria-label': 'Filter the agents', autocapitalize: 'off', spellcheck: 'false',
      oninput: (event) => setFilter({ text: event.target.value }),
    })));
}

function hostChips() {
  if (!state.hosts.length) return null;
  const { host: only } = state.filter;
  return h('.hosts', { role: 'group', 'aria-label': 'Machines' }, state.hosts.toSorted((a, b) => b.stale - a.stale).map(({ name, stale, last_seen: seen }) =>
    h('button.chip', {
      key: name, type: 'button', class: stale && 'is-warn', 'aria-pressed': only === name, onclick: () => setFilter({ host: only === name ? '' : name }),
    }, icon(stale ? 'stale' : 'host'), name,
    h('span.aside', stale ? `silent for ${duration(now() - Date.parse(seen))}` : state.agents.filter((agent) => agent.host === name).length))));
}

function section({ name, title, agents }, beside, room) {
  const cards = name === 'needed' && !beside ? agents.slice(0, MOST_CARDS) : [];
  const rows = agents.slice(cards.length, cards.length + room.rows);
  room.rows -= rows.length;
  const [fleet, minute] = [state.hosts.length > 0, thisMinute()];
  return h('section.group', { key: name },
    heading(title, agents.length),
    cards.length > 0 && h('.cards', cards.map((agent) => card(agent, fleet))),
    rows.length > 0 && h('.rows.panel', rows.map((agent) => row(agent, agent.ref === state.route.ref, heldFor(agent), fleet, minute))));
}

export function whereabouts(agent, fleet) {
  return h('span.place', fleet && h('span.host', icon('host'), agent.host), [placeOf(agent), agent.program].filter((fact) => fact && fact !== agent.name).join(' · '));
}

const mutedSign = (agent) => agent.muted && h('span.muted', { role: 'img', 'aria-label': 'muted' }, icon('muted'));

function card(agent, fleet) {
  return h('article.card.panel', { key: agent.ref, class: `is-${agent.state}` },
    h('a.card-head', { href: agentLink(agent.ref) },
      stateIcon(agent),
      h('span.who', h('span.name', h('strong', agent.name), mutedSign(agent)), whereabouts(agent, fleet)),
      tag(agent.state, `${stateWord(agent)} ${heldFor(agent)}`), icon('next')),
    (agent.asked || verdictTag(agent)) && h('.background', agent.asked && h('p.asked', agent.asked), verdictTag(agent)),
    agent.dialog ? dialogPanel(agent) : withoutDialog(agent));
}

const row = memo((agent, selected, held, fleet) =>
  h('a.row', { key: agent.ref, href: agentLink(agent.ref), class: `is-${toneOf(agent)}`, 'aria-current': selected },
    stateIcon(agent),
    h('span.who', h('span.name', h('strong', agent.name), mutedSign(agent)), whereabouts(agent, fleet)),
    h('span.doing', verdictTag(agent), h('span.text', doingOf(agent))),
    sparkline(agent.pulse),
    contextGauge(agent),
    h('span.cost', agent.cost_usd != null && money(agent.cost_usd)),
    h('span.held', { class: agent.unseen && 'unseen' }, `${stateWord(agent)} ${held}`)));

function nobody() {
  if (state.agents.length) {
    return empty('search', 'No agent matches', h('button.button', { type: 'button', onclick: () => setFilter({ text: '', group: '', host: '' }) }, 'Show all'));
  }
  return empty('logo', 'No agents are running',
    state.tmuxInstalled ? 'Start ' : 'Install tmux. Start ', h('code', 'claude'), ', ', h('code', 'codex'),
    ' or another agent in tmux, and it appears here. To look around first, run ', h('code', 'agentwatch demo'), '.');
}
