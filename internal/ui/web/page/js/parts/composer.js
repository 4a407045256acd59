// The box in which the person writes to an agent. A message stays in it until it has provably arrived.

import { send } from '../data/actions.js';
import { mayControl, redraw, state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';

const texts = new Map();
const sending = new Set();

export function composer(agent) {
  if (!state.session) return null;
  if (!state.session.control) return h('p.read-only', icon('lock'), sentence(state.session.read_only));
  const text = texts.get(agent.ref) ?? '';
  if (!agent.pane || agent.via || (agent.dialog && !text)) return null;
  const busy = sending.has(agent.ref);
  const onsubmit = async (event) => {
    event.preventDefault();
    sending.add(agent.ref);
    redraw();
    if (await send(agent, text) === 'proved') texts.delete(agent.ref);
    sending.delete(agent.ref);
    redraw();
  };
  // On a phone, Enter is the only way to a new line.
  const onkeydown = (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || matchMedia('(pointer: coarse)').matches) return;
    event.preventDefault();
    event.target.form.querySelector('button').click();
  };
  const oninput = (event) => {
    texts.set(agent.ref, event.target.value);
    redraw();
  };
  return h('form.composer', { key: `composer ${agent.ref}`, onsubmit },
    h('textarea.field', {
      value: text, rows: Math.min(text.split('\n').length, 6), readonly: busy, oninput, onkeydown,
      placeholder: 'Send a message', 'aria-label': `Message ${agent.name}`,
    }),
    h('button.button.primary.square', { type: 'submit', 'aria-label': 'Send', disabled: busy || !text.trim() || !mayControl(agent) || Boolean(agent.dialog) }, icon('send')));
}
