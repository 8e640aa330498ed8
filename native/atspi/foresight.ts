import type { Progress } from '../../src/contract/progress';
import type { Request } from './bus';

/** What may be asked of an object again, whatever has become of it. */
const harmless = new Set(
  `GetItems GetChildren GetRole GetState GetExtents0 GetExtents1 GetRelationSet GetAttributes GetName0 GetSelectedChild0
  GetText0,-1 Name Description Parent ChildCount AccessibleId NRows NColumns CharacterCount CurrentValue MinimumValue
  MaximumValue GetStringAtOffset0,3`.split(/\s+/),
);
/** Beyond this, a tree's levels are wide enough to keep the app busy. */
const mostQuestions = 4000;
const mostKinds = 32;

/** With its `progress`, a question would keep its reading's answers alive. */
type Question = Omit<Request, 'progress'>;

interface Reading {
  asked: Question[];
  /** By topic, then path. */
  answers: Map<string, Map<string, Promise<unknown>>>;
}

/**
 * A walk learns from each answer what to ask next, and the app idles in between. But it mostly asks what the last one
 * did, so those questions all go out as it starts. No answer is kept from one reading to the next.
 */
export class Foresight {
  readonly #send: (request: Request) => Promise<unknown>;
  /** For each kind of reading, what the last one asked. */
  readonly #questions = new Map<string, Question[]>();
  readonly #readings = new WeakMap<Progress, Reading>();

  constructor(send: (request: Request) => Promise<unknown>) {
    this.#send = send;
  }

  /** The calls that are made under `progress` from now on are one reading. */
  begin(kind: string, progress: Progress): void {
    if (this.#readings.has(progress)) return;
    const { asked, answers }: Reading = { asked: [], answers: new Map() };
    for (const request of this.#questions.get(kind) ?? []) {
      const byPath = answers.getOrInsertComputed(topicOf(request), () => new Map());
      if (!byPath.has(request.path)) byPath.set(request.path, this.#sendAhead({ progress, ...request }));
    }
    if (this.#questions.size >= mostKinds) this.#questions.clear();
    this.#questions.set(kind, asked);
    this.#readings.set(progress, { asked, answers });
  }

  ask(request: Request): Promise<unknown> {
    const reading = this.#readings.get(request.progress);
    const topic = reading && request.optional ? topicOf(request) : '';
    if (!reading || !harmless.has(topic)) return this.#send(request);
    const { bus, path, face, member, signature, body, optional } = request;
    if (reading.asked.length < mostQuestions)
      reading.asked.push({ bus, path, face, member, signature, body, optional });
    return reading.answers.get(topic)?.get(path) ?? this.#send(request);
  }

  #sendAhead(request: Request): Promise<unknown> {
    const answer = this.#send(request);
    // Whoever comes for it meets any error.
    answer.catch(() => {});
    return answer;
  }
}

function topicOf({ member, body }: Question): string {
  return member === 'Get' ? (body[1] as string) : member + body.join();
}
