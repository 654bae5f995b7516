import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bashAndBatch } from '../../support/bash.ts';

const job = 'hadoop jar etl.jar';
const sh = (text: TemplateStringsArray) =>
  text.raw[0].replaceAll('JOB', job).replaceAll('\\`', '`').replaceAll('§', '$');

/** Each script, and the kinds of step that it must become: j for a plain job, s for a shell step. */
const scripts: Record<string, [kinds: string, source: string]> = {
  'words stay as typed': [
    'j',
    sh`JOB A 010 1.10 no ~ 0x1F 1e3 '' "a  b" it\'s '#x' a#b {date} '{date-1d}' 'a: b' é $'a\tb\nc'`,
  ],
  continuations: ['j', 'hadoop jar etl.jar \\\n  A \\\n  "x\\\ny"'],
  splitting: ['j', sh`O=" -D a=1  -D b=2 "; N=; JOB A $O "$O" x$O"y" $N "$N" a§{N}b`],
  defaults: [
    'j',
    sh`S=set; N=; : §{Q:=q r}; JOB A §{U:-a b} "§{U:-a b}" §{S:-x} §{N-x} "§{N:-y}" §{S:+on} "§{U+on}" $Q §{U:-"c d"}`,
  ],
  'string operations': [
    'j',
    sh`F=/a/b.c.txt; JOB A §{F##*/} §{F%.*} §{F%%.*} §{F#/?} §{F//./_} §{F/b/X} §{F:1:3} §{F: -3} §{#F} §{F^^}`,
  ],
  arrays: [
    'jj',
    sh`A=(-D "x y"); A+=(z); N=(); JOB A "§{A[@]}" §{A[@]} "§{A[*]}" §{A[1]} §{#A[@]} "§{N[@]}"; JOB B "§{A[@]:1}"`,
  ],
  exports: ['jjjj', sh`export E_A=1; JOB A; E_A=2; E_B=hidden; JOB B; E_C=once JOB C; unset E_A; export E_B; JOB D`],
  directories: ['jjjj', sh`cd sub; JOB A "$PWD"; cd ..; JOB B $(pwd); pushd sub >/dev/null; JOB C; popd; cd -; JOB D`],
  'own directory': [
    'js',
    sh`D=$(cd "$(dirname "§{BASH_SOURCE[0]}")" && pwd); cd "$(dirname "$0")" || exit 1; JOB A $D $(basename $0 .sh); JOB B $0 | cat`,
  ],
  dates: [
    'j',
    sh`Y=$(date -d yesterday +%Y-%m-%d); O=\`date --date="2 days ago" +%Y/%m/%d\`
    JOB A /d/$Y/x $O $(date +%F) $(date --date=-1week +dt=%y%j) §{Y//-/} §{Y:0:4} §{Y%-*} $(date -d "$Y -3 days" +%Y%m%d) "{$Y,$O}" $(date -d 'last day' '+%a %-d')`,
  ],
  'a date after $ or in braces': ['s', sh`D=$(date +%F); JOB A "{$D}" '$'$D`],
  'dates in UTC': ['j', sh`JOB A $(date -u +%F)`],
  'dates in a shell step': [
    's',
    sh`X=x; date=kept; if [ -d sub ]; then JOB A $X$(date +%F) "$(date -d yesterday +%d)" §{date} {date}; fi`,
  ],
  loops: [
    'jjjjjjj',
    sh`n=0; for t in a "b c" {08..09}; do n=$((n + 1)); JOB A "$t" $n; done; for i in $(seq 1 5); do [ $i = 2 ] && continue; [[ $i -gt 4 ]] && break; JOB B $i; done`,
  ],
  functions: ['jjj', sh`x=outer; run() { local x=$1; shift; JOB "$x" "$@"; }; run A "p q"; run B; JOB C $x`],
  'a main function': ['jsj', sh`main() { JOB A; local n=$(echo 3); JOB B $n; JOB C; }; main "$@"`],
  'branches on known values': [
    'jj',
    sh`M=full; if [ -z "$1" ]; then D=none; else D=$1; fi; case $M in inc*) JOB A;; f*|x) JOB B $D;; esac; [[ $M == f* && -n $D ]] && JOB C`,
  ],
  eval: ['j', sh`C="JOB A 'p q' /d/$(date +%F)"; eval $C`],
  'chains of jobs': ['jjj', sh`cd sub && JOB A && JOB B || exit 1; JOB C`],
  'a failed chain': ['jjj', sh`JOB A fail && JOB B || exit 1; JOB C`],
  'a failure under set -e': ['jsj', sh`set -euo pipefail; JOB A; hadoop fs -rm fail; JOB B`],
  'a failure that the script ignores': [
    'sssj',
    sh`hadoop fs -rm fail; set -e; hadoop fs -rm fail || true; [ -f none ] && JOB A; JOB B`,
  ],
  'a job that may fail': ['sj', sh`set -e; JOB A fail || true; JOB B`],
  'a test of HDFS': ['ssj', sh`hadoop fs -test -e fail && JOB A; if hadoop fs -test -e there; then JOB B; fi; JOB C`],
  'status checks': [
    'jjjsj',
    sh`die() { echo "$(date) $*" >&2; exit 1; }
    JOB A; rc=$?; if [ $rc -ne 0 ]; then echo failed; exit $rc; fi
    if ! JOB B; then die B; fi
    JOB C || die C; hadoop fs -rm fail; [ $? -eq 0 ] || exit 2; JOB D`,
  ],
  'a handler that does something': [
    'sj',
    sh`JOB A fail; rc=$?; if [ $rc != 0 ]; then hadoop fs -touchz alarm; exit $rc; fi; JOB B`,
  ],
  'a handler for one status': ['sj', sh`JOB A fail; [ $? -eq 1 ] && hadoop fs -touchz one; JOB B`],
  PIPESTATUS: ['sj', sh`JOB A fail | cat; [ §{PIPESTATUS[0]} -eq 0 ] || exit 1; JOB B`],
  'an early exit': ['js', sh`JOB A; if [ -d sub ]; then exit 0; fi; JOB B`],
  'a final exit': ['j', sh`JOB A; exit $?; JOB B`],
  'a certain failure': ['js', sh`JOB A; exit 3; JOB B`],
  'output used later': ['jsj', sh`JOB A; N=$(hadoop fs -count x); K=known; JOB B; JOB C $N; JOB D $K`],
  'output that is replaced': [
    'ssj',
    sh`N=$(hadoop fs -count x); JOB A $N; N=$(hadoop fs -count y); JOB B $N; N=1; JOB C $N`,
  ],
  'output that leaves a loop': ['sj', sh`for t in a b; do JOB A $t $N; N=$(hadoop fs -count $t); done; JOB B`],
  'output that leaves a function': ['sj', sh`count() { N=$(hadoop fs -count $1); }; count a; JOB A $N; JOB B`],
  'exported output': ['js', sh`JOB A; export E_N=$(hadoop classpath); JOB B; JOB C`],
  'a value that a branch may change': ['sj', sh`N=1; if [ -f none ]; then N=2; fi; JOB A $N; JOB B`],
  'the clock': ['jsj', sh`JOB A; T=$(date +%N); JOB B; [ $T = $T ] && touch $T && rm $T || exit 1; JOB C`],
  'a process id': ['sj', sh`echo x > /tmp/warpbeam-test.$$; JOB A; mv /tmp/warpbeam-test.$$ kept; JOB B`],
  'a temporary file': ['sj', sh`T=$(mktemp); JOB A > $T; mv $T kept; JOB B`],
  source: ['sjs', sh`echo 'V=$W; export E_S=1' > env.sh; JOB A; W=w; . ./env.sh; JOB B $V`],
  trap: ['js', sh`JOB A; end() { hadoop fs -rm $L; }; L=lock; trap end EXIT; JOB B; JOB C`],
  'the environment': [
    'ssj',
    sh`A=$OUTSIDE; JOB A $A "$A"; export OUTSIDE=new E_P=$OUTSIDE:x; JOB B "$A" $OUTSIDE; export E_P=1; JOB C $HOME`,
  ],
  'log files': [
    'sssss',
    sh`L=n.log; echo start > $L; JOB A >> $L 2>&1; JOB B 2>&1 | tee -a $L; cd sub; { JOB C; } > c.log`,
  ],
  'exec to a log': ['ssss', sh`echo old > n.log; exec > n.log 2>&1; JOB A; cd sub; JOB B`],
  'here-documents': [
    'sj',
    sh`T=t; cat <<END > q.sql; JOB A # one
select $T, '$(date +%F)' # not a comment
END`,
  ],
  'local wildcards': [
    'sssj',
    sh`touch etl-1.jar; hadoop jar etl-*.jar A; for f in *.jar; do JOB B $f; done; JOB C /in/*/part-[0-9]?`,
  ],
  'reading a list': ['ssj', sh`printf 'a\nb\n' > list; while read -r t; do JOB A $t; done < list; JOB B`],
  subshells: ['jj', sh`X=1; (cd sub; X=2; JOB A $X); JOB B $X`],
  'a changed IFS': ['js', sh`IFS=$'\n\t'; O="a b"; JOB A $O; IFS=,; L=x,y; JOB B $L`],
  umask: ['s', sh`umask 077; JOB A`],
};

describe('an imported batch does what bash does', () => {
  test.each(Object.entries(scripts))('%s', (_, [kinds, source]) => {
    const { bash, batch, jobs, imported } = bashAndBatch()(source);
    expect(bash.calls).not.toEqual([]);
    expect(batch, imported.batch).toEqual(bash);
    expect(jobs.map(({ step }) => (step.kind === 'shell' ? 's' : 'j')).join(''), imported.batch).toBe(kinds);
  });

  const inBackground: Record<string, [after: string, source: string]> = {
    wait: ['a; b:a; c:a; d:b,c', sh`JOB A; JOB B & JOB C & wait; JOB D`],
    'a foreground job beside it': ['a; b; c:b; d:a,c', sh`JOB A & JOB B; JOB C; wait; JOB D`],
    'wait for one': ['a; b; c:a; d:b,c', sh`JOB A & a=$!; JOB B & b=$!; wait $a || exit 1; JOB C; wait $b; JOB D`],
    'a list of process ids': [
      'a-x; a-y; b:a-x,a-y',
      sh`p=(); bad=0; for t in x y; do JOB A $t & p+=($!); done; for i in "§{p[@]}"; do wait $i || bad=1; done; [ $bad = 0 ] || exit 1; JOB B`,
    ],
    'a chain': ['a; b:a; c; d:b,c', sh`(JOB A; JOB B) & nohup JOB C > /dev/null 2>&1 & wait; JOB D`],
    'a pipe': ['a; b; c:a,b', sh`JOB A | cat & JOB B & wait; JOB C`],
    'a loop left to bash': ['a; c:a', sh`JOB A & for f in su*; do JOB B $f & done; wait; JOB C`],
    'a process id used otherwise': ['a; c:a', sh`JOB A & p=$!; JOB B; kill -0 $p; wait $p; JOB C`],
  };

  test.each(Object.entries(inBackground))('background jobs: %s', (_, [after, source]) => {
    const { bash, batch, jobs } = bashAndBatch()(source);
    expect({ ...batch, calls: batch.calls.toSorted() }).toEqual({ ...bash, calls: bash.calls.toSorted() });
    expect(jobs.map((each) => [each.name, each.after.join()].filter(Boolean).join(':')).join('; ')).toBe(after);
  });

  test('generated scripts', () => {
    const name = fc.constantFrom('A', 'B', 'E_C');
    const piece = fc.oneof(
      fc.constantFrom(
        'x',
        '010',
        "'p  q'",
        '""',
        '\\ s',
        '"it\'s"',
        '{date}',
        '$(date +%F)',
        '"$(date -d yesterday +%m/%d)"',
        '"$1"',
        '$OUTSIDE',
      ),
      fc
        .tuple(name, fc.constantFrom('${N}', '"${N}"', '${N:-d e}', '"${N:+y}"', '${N%-*}', '"${N// /_}"'))
        .map(([n, form]) => form.replace('N', n)),
    );
    const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
    const words = fc.array(word, { maxLength: 3 }).map((list) => list.join(' '));
    const fill = (templates: string[], ...parts: fc.Arbitrary<string>[]) =>
      fc
        .tuple(fc.constantFrom(...templates), ...parts)
        .map(([template, ...values]) => template.replace(/<(\d)>/g, (_, index) => values[index]));
    const simple = fc.oneof(
      fill(
        [
          `${job} J <0>`,
          `${job} J <0> || exit 1`,
          'hadoop fs -ls <0>',
          'hadoop fs -rm fail || true',
          `${job} J <0> >> ~/n.log`,
          `${job} S $?`,
        ],
        words,
      ),
      fill(
        ['<0>=<1>', '<0>+=<1>', 'export <0>', '<0>=$(hadoop fs -cat <1>)', `<0>=<1> ${job} P`, 'read <0> <<< <1>'],
        name,
        word,
      ),
      fc.constantFrom(
        'cd ~/sub',
        'cd ~',
        'set -e',
        'set +e',
        'hadoop fs -test fail',
        '[ -d none ] && exit 0',
        '[ -d sub ] || exit 4',
      ),
    );
    const { list } = fc.letrec<{ list: string; statement: string }>((tie) => ({
      list: fc.array(tie('statement'), { minLength: 1, maxLength: 4 }).map((lines) => lines.join('\n')),
      statement: fc.oneof(
        { maxDepth: 2 },
        { arbitrary: simple, weight: 3 },
        fill(
          [
            'for <1> in <2> z; do\n<0>\ndone',
            'if [ -d sub ]; then\n<0>\nfi',
            'if [ -n "$<1>" ]; then\n<0>\nfi',
            'if hadoop fs -test fail; then :; else\n<0>\nfi',
            '{\n<0>\n}',
            '(\nset +e\n:\n' + `${job} U <2>\n<1>=inner)`,
            'f<1>() {\nlocal <1>=l\n<0>\n}\nf<1> <2>',
          ],
          tie('list'),
          name,
          word,
        ),
      ),
    }));
    const run = bashAndBatch();
    fc.assert(
      fc.property(list, list, (first, second) => {
        const source = `A=a B='b  c' E_C=\n${first}\n${second}\n${job} End "$A" "$B"\n`;
        const { bash, batch, imported } = run(source, { args: ['one arg'] });
        expect(batch, `${source}\n${imported.batch}`).toEqual(bash);
      }),
      { seed: 6, numRuns: 60 },
    );
  });
});
