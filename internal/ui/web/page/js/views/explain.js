// What each source says of an agent, and why one won.

import { agentPath } from '../data/http.js';
import { resource } from '../data/resources.js';
import { h } from '../lib/dom.js';
import { count, percent, sentence } from '../lib/format.js';
import { tag } from '../parts/badges.js';
import { facts, heading, loaded, notice } from '../parts/layout.js';

export function explainTab(agent) {
  return loaded(resource(agentPath(agent.ref), agent), (detail) => [
    notice(detail.agent.state, detail.agent.state, h('strong', `${sentence(detail.agent.state)}, ${percent(detail.agent.confidence)} sure. `), sentence(detail.reason)),
    heading('Sources'),
    h('.panel.lines', detail.evidence.map(({ source, state, note }) =>
      h('.entry', h('span.text', h('strong', sentence(source)), source === detail.winner && ' decides', h('span.note', sentence(note))),
        state && tag(state, state)))),
    detail.matches.length > 0 && [
      heading('Patterns on its screen'),
      h('.panel.lines', detail.matches.map(({ pattern, region, text, overruled, state }) =>
        h('.entry', h('span.text', h('strong', pattern), ` in ${region}`, h('code.note', text), overruled && h('span.note', `Overruled: ${overruled}`)),
          state && tag(state, state)))),
    ],
    heading('Details'),
    h('.panel', facts([
      ['Program', `${agent.program} ${agent.version}`], ['Host', agent.host], ['Process', agent.pid],
      ['Pane', agent.pane && `${agent.address} (${agent.pane})`], ['Folder', agent.cwd],
      ['Via', agent.via && `${agent.via}; it is listed from its screen alone, and takes no keys`],
      ['Context', agent.context_tokens && `${count(agent.context_tokens)} tokens`],
      ['Session', agent.session_id], ['Log', agent.transcript ?? detail.log_note],
    ])),
  ]);
}
