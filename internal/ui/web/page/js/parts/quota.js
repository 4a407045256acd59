import { now, state } from '../data/state.js';
import { h } from '../lib/dom.js';
import { duration, percent, sentence } from '../lib/format.js';
import { fillTone, meter } from './badges.js';
import { heading } from './layout.js';

const nameOf = ({ program, account, limit, limit_name: name, period_seconds: period }) =>
  [sentence(program), account && `(${account})`, name || limit, period > 0 && duration(period * 1000)].filter(Boolean).join(' ');

/** The limit that is nearest to its end, for the top bar. */
export function tightestQuota() {
  const [quota] = state.quotas.toSorted((a, b) => b.used_percent - a.used_percent);
  const share = quota?.used_percent / 100;
  return quota && h('a.gauge', { href: '#/cost', title: 'Quota used' }, nameOf(quota), meter(share, fillTone(share)), percent(share));
}

/** The providers' own figures for their usage limits, where they give any. */
export function quotaMeters() {
  if (!state.quotas.length) return null;
  return h('section.group', { key: 'quota' }, heading('Quota'), h('.stats', state.quotas.map((quota) => {
    const share = quota.used_percent / 100;
    return h('.stat',
      h('span.label', nameOf(quota)),
      h('strong', percent(share)),
      meter(share, fillTone(share)),
      quota.resets && h('span.note', `Resets in ${duration(Date.parse(quota.resets) - now())}`));
  })));
}
