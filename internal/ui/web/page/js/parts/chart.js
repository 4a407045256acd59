import { h } from '../lib/dom.js';
import { UNKNOWN, money, sum } from '../lib/format.js';

const MOST_LABELS = 7;

/**
 * Stacked bars of dollars, from [day, the amount of each series], of which the first few days may be unknown. It is laid
 * out by CSS, so it fits any width.
 */
export function barChart(days, unknownDays = 0) {
  const totals = days.map(([, parts]) => sum(parts, (part) => part));
  const step = roundStep(Math.max(...totals) / 4);
  const lines = Math.max(Math.ceil(Math.max(...totals) / step), 1);
  const few = days.length <= MOST_LABELS;
  const labelEvery = few ? 1 : Math.ceil(days.length / 5);
  const format = new Intl.DateTimeFormat(undefined, { timeZone: 'UTC', ...few ? { weekday: 'short' } : { day: 'numeric', month: 'short' } });
  return h('.chart', { class: few && 'few' },
    Array.from({ length: lines + 1 }, (_, i) => h('.level', { vars: { at: i / lines } }, money(i * step).replace('.00', ''))),
    h('.bars', days.map(([day, parts], i) => {
      const label = format.format(Date.parse(day));
      const unknown = i < unknownDays;
      const total = unknown ? UNKNOWN : money(totals[i]);
      const vars = { height: totals[i] / (step * lines) };
      return h('.bar', { class: unknown && 'unknown', role: 'img', 'aria-label': `${label}: ${total}`, vars },
        h('span.value', !few && `${label}: `, total),
        h('.stack', parts.map((part, series) => part > 0 && h('span', { class: `series-${series}`, vars: { part: part / totals[i] } }))),
        (days.length - 1 - i) % labelEvery === 0 && h('span.label', label));
    })));
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 0.01)));
  return [1, 2, 5, 10].map((n) => n * power).find((step) => step >= least);
}
