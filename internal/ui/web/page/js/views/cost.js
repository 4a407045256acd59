// What the agents cost, at list prices.

import { API } from '../data/http.js';
import { resource } from '../data/resources.js';
import { now, redraw, state } from '../data/state.js';
import { h, memo } from '../lib/dom.js';
import { UNKNOWN, count, money, percent, plural, sum, words } from '../lib/format.js';
import { meter } from '../parts/badges.js';
import { barChart } from '../parts/chart.js';
import { choice, empty, heading, loaded, notice, stat } from '../parts/layout.js';
import { quotaMeters } from '../parts/quota.js';

const MOST_SERIES = 5;
const MOST_SHARES = 8;

const asked = { days: 7, by: 'project' };

// A report reads logs, so it is asked for again only after something was spent, or after ten minutes for a new day.
const spending = () => `${sum(state.agents, (agent) => agent.cost_usd)} ${Math.floor(now() / 600_000)}`;

export const todaysReport = () => resource(`${API}/report?days=1&waste=false`, spending(), 15_000);

export function costView() {
  const choose = (name) => (value) => {
    asked[name] = value;
    redraw();
  };
  const splits = ['project', 'model', 'program', ...(state.hosts.length ? ['host'] : [])];
  // Waste needs every step to be read, so the costs come first.
  const path = `${API}/report?days=${asked.days}&by=day,${splits}`;
  const quick = resource(`${path}&waste=false`, spending(), 30_000);
  const whole = quick.value && resource(path, quick.value, 30_000);
  return h('.page.scrolls', { key: 'cost' }, h('.column',
    h('.page-head', h('h1', 'Cost'), choice('Period', [7, 30, 90].map((n) => [n, `${n} days`]), asked.days, choose('days'))),
    loaded(whole?.value ? whole : quick, (report) => (report.rows.length ? [
      totals(report),
      h('.page-head', heading('By day'), choice('Split by', splits.map((by) => [by, words(by)]), asked.by, choose('by'))),
      charts(report, asked.by),
      waste(report.episodes ?? []),
      report.unpriced?.length > 0 && notice('warn', 'warning', `Left out, as they have no price: ${report.unpriced.join(', ')}.`),
      report.total.unknown_days > 0 && h('p.hint', `The logs begin on ${report.known_since}; what was spent before is unknown.`),
      h('p.hint', `At list prices of ${report.prices_date}. Days are those of ${report.timezone}.`),
    ] : empty('cost', report.total.unknown_days ? 'No usage is known' : 'Nothing was spent', `No log has any usage in the last ${asked.days} days.`))),
    quotaMeters()));
}

function totals({ total, previous, rows, until }) {
  const { input, output, cache_read: cached, cache_write: written } = total.tokens;
  const today = rows.filter((row) => row.day === until);
  const knownDays = asked.days - (total.unknown_days ?? 0);
  return h('.stats',
    stat(plural(knownDays, 'day'), money(total.cost_usd),
      previous.cost_usd > 0 && !previous.unknown_days && `${money(previous.cost_usd)} the ${asked.days} days before`),
    stat('Today', today.length && today.every((row) => row.cost_usd == null) ? UNKNOWN : money(sum(today, (row) => row.cost_usd)),
      total.cost_usd > 0 && `${money(total.cost_usd / knownDays)} a day on average`),
    stat('Wasted', money(total.waste_usd), total.waste_usd > 0 && `${percent(total.waste_usd / total.cost_usd)} of the cost`),
    stat('Tokens', count(input + output + cached + written), cached > 0 && `${percent(cached / (input + cached + written))} of input cached`));
}

const lastPart = (path) => path.split('/').filter(Boolean).at(-1) ?? path;

const charts = memo((report, by) => {
  const priced = report.rows.filter((row) => row.cost_usd != null);
  const costs = new Map();
  for (const row of priced) costs.set(row[by], (costs.get(row[by]) ?? 0) + row.cost_usd);
  const ranked = [...costs].sort((a, b) => b[1] - a[1]);
  const series = new Map(ranked.map(([name], i) => [name, Math.min(i, MOST_SERIES)]));
  const days = new Map();
  for (let day = Date.parse(report.since); day <= Date.parse(report.until); day += 86_400_000) {
    days.set(new Date(day).toISOString().slice(0, 10), Array(MOST_SERIES + 1).fill(0));
  }
  for (const row of priced) if (days.has(row.day)) days.get(row.day)[series.get(row[by])] += row.cost_usd;
  const rest = ranked.slice(MOST_SHARES);
  return h('.charts',
    h('.panel', barChart([...days], report.total.unknown_days)),
    h('.panel.lines', ranked.slice(0, MOST_SHARES).map(([name, cost]) =>
      h('.share', { class: `series-${series.get(name)}`, title: name },
        h('span.text', (by === 'project' ? lastPart(name) : name) || 'unknown'), h('strong', money(cost)), meter(cost / ranked[0][1] || 0, 'series'))),
    rest.length > 0 && h('.share', h('span.text', `${rest.length} more`), h('strong', money(sum(rest, ([, cost]) => cost))))));
});

function waste(episodes) {
  return episodes.length > 0 && h('section.group', heading('Costliest waste'), h('.panel.lines', episodes.map((episode) =>
    h('.entry',
      h('span.text', h('strong', words(episode.check)),
        h('span.note', `${lastPart(episode.project)} · ${episode.program} · ${plural(episode.last_step - episode.first_step + 1, 'step')} from step ${episode.first_step}`)),
      h('strong', money(episode.cost_usd))))));
}
