// An agent's dialog, and the person's answer to it. All that is entered belongs to one fingerprint, and goes with it.

import { answer } from '../data/actions.js';
import { mayControl, redraw, state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { sentence } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { severityTone } from './badges.js';
import { notice } from './layout.js';

// After an answer, the list takes a moment to drop the dialog.
const SPENT_MS = 3000;

const DISMISS = { n: 'esc', label: 'Close this menu' };

const drafts = new Map();
// The agents into which an answer is being typed. That may change their fingerprints on the way.
const answering = new Set();

function draftOf({ ref, dialog }) {
  if (drafts.get(ref)?.fingerprint !== dialog.fingerprint) {
    const ticked = new Set((dialog.options ?? []).filter((option) => option.checked).map((option) => option.n));
    drafts.set(ref, { fingerprint: dialog.fingerprint, ticked, text: '', writing: null, confirming: null, sending: null });
  }
  return drafts.get(ref);
}

/** Drops the drafts of dialogs that have closed, as the same one may be asked again. */
export function forgetClosedDialogs() {
  for (const [ref, draft] of drafts) {
    if (state.byRef.get(ref)?.dialog?.fingerprint !== draft.fingerprint) drafts.delete(ref);
  }
}

const needsCare = (risk) => Boolean(risk) && risk.level !== 'none' && risk.level !== 'low';

export function dialogPanel(agent) {
  const { dialog } = agent;
  const draft = draftOf(agent);
  if (!mayControl(agent) || draft.confirming?.route !== state.route) draft.confirming = null;
  return h('.dialog', { key: `${agent.ref} ${dialog.fingerprint}` },
    dialog.subject && h('pre.subject', dialog.subject),
    riskNote(dialog.risk),
    h('p.question', dialog.question || agent.detail),
    draft.confirming ? confirmation(agent, draft) : choices(agent, draft));
}

/** What is known of an agent that is held up, but shows no dialog that can be read. */
export function withoutDialog({ state: held, detail, step, pane }) {
  return [
    held === 'blocked' && step && h('pre.subject', step),
    h('p.question', detail),
    held === 'blocked' && !pane && h('p.hint', 'It runs outside tmux, so it has to be answered where it runs.'),
  ];
}

function riskNote(risk) {
  if (!risk) return null;
  if (risk.level === 'none') return h('p.no-risk', icon('safe'), 'No risk found');
  return notice(severityTone(risk.level), 'risk',
    h('strong', risk.level === 'unknown' ? 'Risk unknown. ' : `${sentence(risk.level)} risk. `), sentence(risk.summary),
    (risk.reasons ?? []).slice(1).map((reason) => h('p', sentence(reason.message))));
}

// A button is also held back anew if a warning arrives late, and when it comes back to life.
function meaning(agent, what) {
  const { ref, dialog } = agent;
  return [ref, dialog.fingerprint, needsCare(dialog.risk), isLocked(agent), what].join(' ');
}

const isLocked = (agent) => !mayControl(agent) || answering.has(agent.ref) || Boolean(draftOf(agent).sending);

function choices(agent, draft) {
  const { dialog } = agent;
  const options = [...dialog.options ?? [], ...(dialog.kind === 'menu' && !dialog.multiple ? [DISMISS] : [])];
  if (!options.length) return h('p.hint', 'This has to be answered in its terminal.');
  if (agent.via) return h('p.hint', `It is seen only through ${agent.via}, so this has to be answered in its terminal.`);
  const disabled = isLocked(agent);
  const chosen = dialog.multiple ? options.filter((option) => draft.ticked.has(option.n)) : [draft.writing].filter(Boolean);
  const writes = chosen.some((option) => option.takes_text);
  const submit = (event) => {
    event.preventDefault();
    choose(agent, draft, chosen, (writes && draft.text.trim()) || undefined);
  };
  return h('form.choices', { onsubmit: submit },
    h('.options', { class: options.length === 2 && options.every(({ label }) => label.length < 14) && 'pair' },
      options.map((option) => optionButton(agent, draft, option, disabled))),
    writes && h('input.field', {
      value: draft.text, disabled, placeholder: 'Your answer', 'aria-label': 'Your answer', enterkeyhint: 'send',
      oninput: (event) => edit(draft, { text: event.target.value }), mounted: (field) => field.focus(),
    }),
    (dialog.multiple || writes) && h('button.button.primary', {
      type: 'submit', 'data-steady': meaning(agent, 'submit'), disabled: disabled || !chosen.length,
    }, dialog.multiple ? `Answer with ${chosen.length} ticked` : 'Answer'));
}

function optionButton(agent, draft, option, disabled) {
  const { multiple } = agent.dialog;
  const ticked = draft.ticked.has(option.n);
  const onclick = () => {
    if (multiple) draft.ticked[ticked ? 'delete' : 'add'](option.n);
    else if (option.takes_text) draft.writing = draft.writing ? null : option;
    else choose(agent, draft, [option]);
    redraw();
  };
  const active = multiple ? ticked : [draft.writing, ...draft.sending ?? []].some((other) => other?.n === option.n);
  return h('button.option', {
    type: 'button', disabled, onclick, class: active && 'active', 'data-option': option.n, 'data-steady': meaning(agent, option.n),
    role: multiple && 'checkbox', 'aria-checked': multiple ? ticked : null,
  }, h('span.number', multiple && ticked ? icon('check') : option.n), h('span', option.label), option.takes_text && icon('edit'));
}

function choose(agent, draft, options, text) {
  if (needsCare(agent.dialog.risk)) edit(draft, { confirming: { options, text, route: state.route } });
  else deliver(agent, draft, { options, text });
}

function confirmation(agent, draft) {
  const { options, text } = draft.confirming;
  const cancel = () => edit(draft, { confirming: null });
  const onkeydown = (event) => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    cancel();
  };
  return h('.confirm', { role: 'alertdialog', 'aria-label': 'Confirm the answer', onkeydown },
    h('p', 'Answer ', h('strong', `“${options.map((option) => (option.takes_text && text) || option.label).join(', ')}”`), '?'),
    h('.buttons',
      h('button.button', { type: 'button', onclick: cancel, mounted: (button) => button.focus() }, 'Go back'),
      h('button.button.danger', {
        type: 'button', 'data-steady': meaning(agent, 'confirm'), onclick: () => deliver(agent, draft, draft.confirming),
      }, 'Confirm')));
}

async function deliver(agent, draft, { options, text }) {
  if (answering.has(agent.ref)) return;
  answering.add(agent.ref);
  edit(draft, { confirming: null, sending: options });
  const result = await answer(agent, draft.fingerprint, options, text);
  answering.delete(agent.ref);
  redraw();
  setTimeout(() => edit(draft, { sending: null }), result === 'refused' ? 0 : SPENT_MS);
}

function edit(draft, fields) {
  Object.assign(draft, fields);
  redraw();
}
