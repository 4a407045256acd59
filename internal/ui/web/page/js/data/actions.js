// All that the page changes. The server decides; this only asks, and reports what it said.

import { sentence } from '../lib/format.js';
import { API, Refusal, agentPath, post, remove } from './http.js';
import { reconnect } from './live.js';
import { change, state } from './state.js';

const TOAST_MS = 4000;

/** A failure stays until it is dismissed. */
function tell(tone, title, detail = '') {
  const toast = { tone, title, detail: sentence(detail) };
  change({ toast });
  if (tone === 'good') setTimeout(() => state.toast === toast && change({ toast: null }), TOAST_MS);
}

/** Gives 'proved', 'refused' or 'unproved'. Nothing is ever sent twice by itself. */
async function deliver(agent, route, body, done) {
  let delivery;
  try {
    delivery = await post(agentPath(agent.ref, route), body);
  } catch (fault) {
    const refused = fault instanceof Refusal && fault.status < 500;
    delivery = { result: refused ? 'refused' : 'unproved', reason: refused ? fault.message : 'no answer came back; look at its screen before you try again' };
  }
  if (delivery.result === 'proved') tell('good', done, delivery.sent);
  else if (delivery.result === 'refused') tell('bad', `Nothing was typed into ${agent.name}`, delivery.reason);
  else tell('warn', `It is not sure that ${agent.name} got it`, delivery.reason);
  return delivery.result;
}

export function answer(agent, fingerprint, options, text) {
  return deliver(agent, '/answer', { fingerprint, options: options.map((option) => String(option.n)), text }, `Answered ${agent.name}`);
}

export const send = (agent, text) => deliver(agent, '/send', { text }, `Sent to ${agent.name}`);

async function ask(request, done) {
  try {
    await request;
    tell('good', done);
  } catch (fault) {
    tell('bad', 'That did not work', fault instanceof Refusal ? fault.message : 'the server cannot be reached');
  }
}

export function toggleMute(agent) {
  const [route, done] = agent.muted ? ['unmute', 'Unmuted'] : ['mute', 'Muted'];
  return ask(post(`${API}/alerts/${route}`, { agent_id: agent.ref }), `${done} ${agent.name}`);
}

export const acknowledge = (agent, check) => ask(post(agentPath(agent.ref, '/ack'), { check }), 'Marked as seen');

export async function signOut() {
  await ask(remove('/session'), 'Signed out');
  reconnect();
}
