// What is around every view: the bars, the state of the connection, and the last action's result.

import { neededCount } from '../data/agents.js';
import { reconnect } from '../data/live.js';
import { change, state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { clock, money, sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { tightestQuota } from '../parts/quota.js';
import { agentView } from './agent.js';
import { costView, todaysReport } from './cost.js';
import { dayView } from './day.js';
import { listView } from './list.js';
import { securityView } from './security.js';
import { settingsSheet } from './settings.js';
import { signInView } from './sign-in.js';

const VIEWS = [
  { name: 'agents', link: '#/', view: () => [listView(), state.route.ref && agentView()] },
  { name: 'day', link: '#/day', view: dayView },
  { name: 'security', link: '#/security', view: securityView },
  { name: 'cost', link: '#/cost', view: costView },
];

export function frame() {
  if (state.link === 'signed-out') return signInView();
  const current = VIEWS.find(({ name }) => name === state.route.view) ?? VIEWS[0];
  return h('.frame', { class: `link-${state.link} ${state.route.ref ? 'with-agent' : ''}` },
    topBar(),
    navigation(current),
    state.link === 'lost' && lostBanner(),
    h('main', state.agents ? current.view() : state.link === 'connecting' && h('.loading')),
    h('.toasts', { role: 'status' }, state.toast && toast(state.toast)),
    state.settingsOpen && settingsSheet());
}

function topBar() {
  // The cost view has that figure from a report of its own, which is fetched at other times.
  const today = state.agents && state.route.view !== 'cost' && todaysReport().value;
  const [tone, word] = { live: state.demo ? ['warn', 'Demo'] : ['good', 'Live'], lost: ['bad', 'Offline'] }[state.link] ?? ['plain', 'Connecting'];
  const readOnly = state.link === 'live' && state.session?.read_only;
  return h('header.top',
    h('a.brand', { href: '#/' }, h('span.logo', icon('logo')), 'agentwatch'),
    tightestQuota(),
    today?.total && h('a.today', { href: '#/cost' }, h('strong', money(today.total.cost_usd), today.total.cost_partial && '+'), ' today'),
    h('span.link', { class: `is-${tone}`, title: readOnly && sentence(readOnly) }, readOnly ? 'Read-only' : word),
    h('button.icon-button', { type: 'button', 'aria-label': 'Settings and keys', onclick: () => change({ settingsOpen: true }) }, icon('more')));
}

function navigation(current) {
  const needed = neededCount();
  return h('nav.views', { 'aria-label': 'Views' }, VIEWS.map(({ name, link }) =>
    h('a', { href: link, 'aria-current': name === current.name }, icon(name), sentence(name),
      name === 'agents' && needed > 0 && h('span.bubble', needed))));
}

function lostBanner() {
  return h('.banner', { role: 'alert' }, icon('stale'),
    h('span', h('strong', 'Disconnected. '), state.linkFault && `${sentence(state.linkFault)}. `,
      state.agents ? `This is how things were at ${clock(state.heardAt)}.` : 'Trying again.'),
    h('button.button.small', { type: 'button', onclick: reconnect }, 'Retry'));
}

function toast({ tone, title, detail }) {
  return h('.toast', { class: `is-${tone}` }, icon({ good: 'idle', warn: 'warning', bad: 'error' }[tone]),
    h('div', h('strong', title), detail && h('p', detail)),
    h('button.icon-button', { type: 'button', 'aria-label': 'Dismiss', onclick: () => change({ toast: null }) }, icon('close')));
}
