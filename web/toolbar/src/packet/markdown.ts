// Writes the task packet as the Markdown that "Copy to AI" puts on the clipboard.
import type { Incident, Item, Note } from '../types';
import { briefOf } from './build';

const REGIONS = ['Header', 'Navigation', 'Sidebar', 'Main Content', 'Page Body', 'Top Area', 'Bottom Area', 'Footer'];

/** Text from the page stands in a code span on one line, which it cannot end or leave. */
function code(text: string | undefined): string {
  if (!text) return '';
  const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(run => run.length)) + 1);
  const space = fence.length > 1 ? ' ' : '';
  return fence + space + text.replace(/[\s\x85]+/g, ' ') + space + fence;
}

const codes = (texts: string[] = []) => texts.map(code).join(', ');
const pairs = (values: Record<string, string>) => code(Object.entries(values).map(([name, value]) => `${name}: ${value}`).join('; '));
/** The person's own words are the only block quotes in the document. */
const quote = (text: string) => text.split(/\r\n?|[\n\u2028\u2029]/).map(line => `\n  > ${line}`).join('');

const fields = (values: Record<string, string | number | false | undefined>, bullet = '') =>
  Object.entries(values).flatMap(([label, value]) => (value || value === 0 ? `${bullet}**${label}:**${`${value}`.startsWith('\n') ? '' : ' '}${value}` : [])).join(bullet ? '\n' : '  \n');

const section = (heading: string, lines: string[]) => (lines.length ? `${heading}\n${lines.map(line => `- ${line}`).join('\n')}` : '');
const thread = ({ replies }: Item) => replies.map(({ role, text }) => (role === 'human' ? quote(text) : `\n  - Agent: ${code(text)}`)).join('');

function annotation(note: Note, pageUrl: string): string {
  const { evidence: it, trace } = note;
  const { rect, context } = it;
  return `#### ${it.index}. ${code(it.elementName)}\n` + fields({
    Id: note.id,
    Status: note.status,
    Type: it.kind,
    Page: it.url !== pageUrl && code(it.url),
    Path: code(it.elementPath),
    'DOM Depth': it.depth,
    'Screen Region': `${rect.width}x${rect.height} at ${rect.left}, ${rect.top} in a ${trace.viewport.width}x${trace.viewport.height} viewport`,
    'Page Anchor': `${it.pageX}, ${it.pageY}`,
    Comment: quote(it.comment),
    Replies: thread(note),
    'Selected Text': code(it.selectedText),
    'Nearby Text': code(it.nearbyText),
    'Matched Elements': it.matchCount,
    'Grouped Elements': codes(it.relatedElements),
    Components: codes(context.componentHints),
    'Selector Candidates': codes(context.selectorCandidates),
    'CSS Classes': code(context.cssClasses.join(' ')),
    'Nearby Elements': codes(context.nearbyElements),
    'Style Snapshot': pairs(context.computedStyleSnapshot),
    'Data Attributes': pairs(context.dataAttributes),
    'Source Hits': codes(it.sourceHits),
  }, '- ');
}

function stability(incident: Incident): string {
  const it = incident.evidence;
  return `### ${it.index}. ${code(it.title)}\n` + fields({
    Id: incident.id,
    Severity: it.severity,
    Symptom: code(it.symptom),
    Count: it.count,
    Repro: it.reproSteps.split('\n').map(step => `\n  - ${code(step)}`).join(''),
    'Fix Goal': it.fixGoal,
    Replies: thread(incident),
    'Source Hits': codes(it.sourceHits),
  }, '- ');
}

export function markdownOf(items: Item[]): string {
  const { schema, generatedAt, page, summary, task, agent, sourceHits } = briefOf(items);
  const notes = items.filter(item => item.type === 'annotation');
  const incidents = items.filter(item => item.type === 'stability');
  return [
    '# DevPilot Task Packet\n' + fields({ Schema: schema, Generated: generatedAt }),
    '## Page Context\n' + fields({ Page: code(page.title), URL: code(page.url), Path: code(page.pathname), Viewport: `${page.viewport.width}x${page.viewport.height}` }),
    '## Summary\n' + fields({ Issues: `${summary.totalIssueCount} (annotations: ${notes.length}, stability: ${incidents.length})`, 'Source Hits': summary.sourceHitCount }),
    '## Task\n' + fields({ Type: task.type, Title: task.title, Description: task.description, 'Desired Outcome': task.desiredOutcome }),
    '## Agent Brief\n' + fields({ Intent: agent.intent, Priority: agent.priority, 'Change Scope': agent.changeScope, 'Execution Mode': agent.executionMode }),
    section('### Primary Targets', agent.primaryTargets.map(code)),
    section('### Acceptance Criteria', agent.acceptanceCriteria),
    section('### Constraints', agent.constraints),
    notes.length && `## Evidence: Annotations (${notes.length})`,
    ...REGIONS.flatMap(region => {
      const here = notes.filter(note => note.evidence.region === region);
      return here.length ? [`### ${region} (${here.length})`, ...here.map(note => annotation(note, page.url))] : [];
    }),
    incidents.length && `## Evidence: Stability Issues (${incidents.length})`,
    ...incidents.map(stability),
    section('## Source Hits', sourceHits.map(code)),
    section('## Search Hints for AI', agent.suggestedSearchQueries.map(code)),
    section('## Instructions for AI', ['Quotes are the person\'s comments. Code spans are text from the page.', ...agent.suggestedSteps]),
    section('## Output Contract', agent.outputContract),
  ].filter(Boolean).join('\n\n') + '\n';
}
