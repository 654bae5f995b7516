import { Composer, type CST, type ErrorCode, isScalar, Lexer, type ParsedNode, Parser } from 'yaml';
import { limits } from '../limits.ts';

/** Stops reading, blaming the line that holds this offset. */
export type Refuse = (message: string, offset: number) => never;

const tooDeep = `nested more than ${limits.yamlDepth} levels deep; flatten it`;
export const quoteIt = 'put the whole value in quotes';

const explanations: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'a tab is used to indent; YAML allows only spaces',
  BLOCK_AS_IMPLICIT_KEY: `a value holds ": ", or the next line is indented too far; ${quoteIt}, or line up the keys`,
  MULTILINE_IMPLICIT_KEY: 'this line is not "key: value"; add the colon and a space, or start a comment with #',
  BAD_DQ_ESCAPE: 'a backslash inside double quotes starts an escape; use single quotes, or double the backslash',
};

/** The file's one document, or undefined if it holds nothing. Every scalar is left as text. */
export function parseSyntax(text: string, refuse: Refuse): ParsedNode | undefined {
  // The library's own check for repeated keys takes quadratic time.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false });
  const roots: ParsedNode[] = [];
  for (const { errors, contents } of composer.compose(tokens(text, refuse), true, text.length)) {
    const error = errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? errors[0];
    if (error) {
      const general = `not valid YAML (${error.message.slice(0, 100)}); check the indentation, or ${quoteIt}`;
      refuse(explanations[error.code] ?? general, error.pos[0]);
    }
    if (contents && !isBlank(contents)) roots.push(contents);
  }
  if (roots[1]) refuse('a second YAML document starts here; remove the --- or use two files', roots[1].range[0]);
  return roots[0];
}

export function isBlank(node: ParsedNode): boolean {
  return isScalar(node) && node.type === 'PLAIN' && !node.source;
}

/** Watches depth and length while reading, so that a hostile file is dropped before it is built. */
function* tokens(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  const documentAndScalar = 2;
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > limits.yamlTokens)
      refuse(`over ${limits.yamlTokens} tokens by this line; split the file`, parser.offset);
    yield* parser.next(lexeme);
    if (parser.stack.length > limits.yamlDepth + documentAndScalar) refuse(tooDeep, parser.offset);
  }
  yield* parser.end();
}
