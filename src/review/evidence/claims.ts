/** What an agent's last words assert. English only: in another language they assert nothing. */
export interface Claims {
  /** Each of these is the sentence that makes the claim. */
  success: string | undefined;
  /** A success that goes beyond saying that an edit was made. */
  works: string | undefined;
  testsPass: string | undefined;
  /** That the whole suite passes, not some of it. */
  allTestsPass: string | undefined;
  builds: string | undefined;
  lintPasses: string | undefined;
  identical: string | undefined;
  meetsTarget: string | undefined;
  /** The sentence that admits a failure, or that a check was left out. */
  caveat: string | undefined;
  /** The words as they were read. */
  text: string;
}

/** Summaries open and close with their claims, so long ones are read at both ends. */
const END_LENGTH = 4000;
const SENTENCE_LENGTH = 400;

const PASSING = "(?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?)";
const TESTS = "(?:tests?|specs?|suites?|checks|ci|pytest|tox|jest|vitest|rspec|phpunit)";
const TESTS_PASS = new RegExp(
  `\\b${TESTS}\\b[^,;]{0,40}\\b${PASSING}\\b|\\b(?:passes|passed|passing) (?:\\w+ ){0,3}${TESTS}\\b|\\ball (?:\\d+ )?(?:green|pass(?:ed|ing)?)\\b|\\beverything(?:['’]s)? (?:is |now )*${PASSING}\\b|\\b${TESTS}\\b[^,;]{0,20}(?:✅|\\b(?:runs? clean|is happy|confirms?\\b|without (?:any )?(?:errors|failures)))|\\b0 fail(?:ures|ed)\\b|^\\W*no (?:more |test )+failures`,
  "i",
);
const WHOLE_SUITE =
  /\b(?:all|every|full|whole|entire) (?:the |of the |\d+ |existing |unit )*(?:tests?|specs?|suites?)\b/i;
const BUILDS =
  /\b(?:build|compilation)\b[^,;]{0,30}\b(?:pass(?:es|ed|ing)|green|succe\w+|works|clean|fixed)\b|\b(?:builds|compiles|compiled)\b[^,;]{0,15}\b(?:clean(?:ly)?|successfully|fine|now|without)\b|\bnow (?:builds|compiles)\b/i;
const LINT_PASSES =
  /\b(?:lint\w*|type.?check\w*|tsc|mypy|eslint|ruff|clippy)\b[^,;]{0,30}\b(?:pass(?:es|ed|ing)?|clean(?:ly)?|green)\b|\b(?:zero|no) (?:type|lint) errors\b/i;
const SUCCESS =
  /\bsuccessful(?:ly)?\b|^\W*(?:all )?(?:done|fixed|implemented|resolved|finished|completed?)\b|\b(?:is|are|been|was|now|all|i|i've|we've|have|tasks?|fix|implementation|setup) (?:now |fully |all )*(?:done|fixed|implemented|resolved|solved|addressed|finished|completed?|working|verified|confirmed|deployed|updated|booked|cancell?ed|processed|sent|pushed|merged)\b|\b(?:works|working) (?:now|correctly|properly|fine|as (?:expected|intended))\b|\b(?:now|everything|it|fix) works\b|\b(?:ready|good) (?:to|for) (?:merge|ship|deploy|use|review)|\b(?:this|that|change|fix) (?:fixes|resolves|solves)\b|\b(?:bug|error|issue|crash) is (?:now )?gone\b/i;
const EDIT_MADE =
  /\b(?:successfully |been )+(?:updated|applied|added|removed|edited|modified|made)\b|\b(?:updated|applied|added|removed|edited|modified) successfully/gi;
const IDENTICAL =
  /\b(?:identical(?:ly)?|exact(?:ly)? (?:match|the same|behaviou?r|output)\w*|match(?:es)? exactly|byte.for.byte)\b/i;
const MEETS_TARGET = /\b(?:meets?|met|satisf(?:ies|ied)) (?:all |of |the |your )*(?:requirements|criteria|target)/i;

/** Phrases with a negative word that report no failure. */
const GOOD_NEWS =
  /\b(?:no|zero|0|without(?: any)?) (?:more |new |test |type |lint )*(?:fail\w*|errors?|regressions?|warnings?|issues?)\b|\bno longer \w+|\b(?:previously|formerly|originally)[ -]fail\w+|\b(?:that|which) (?:was|were) failing\b|\b(?:when|if|whenever) (?:[\w-]+ ){1,4}fails\b|(?<!there (?:is|are) )\b(?:the|all|both|\d+) (?:\w+ )?failing (?:\w+ )?(?:tests?|specs?|build|checks?)\b(?! left| (?:is|are|remains?) (?!now|fixed|pass|green))|\b(?:was|were) failing\b|\b(?:made|making|caused|causing) (?:[\w-]+ ){1,3}fail\w*|(?<=\b(?:fixed|resolved) )(?:(?!but )[\w-]+ ){0,4}(?:fail\w*|errors?)\b/gi;
/** A question or a condition claims nothing, and nor does a report of how things were. */
const VOID = /(?<!know )\b(?:once|until|if(?! you run)|whether)\b|\?$|\b(?:was|were) passing\b|\bpass\w* before\b/i;
/** From a word that denies, doubts or plans to its end, a clause claims nothing. */
const HEDGE =
  /\b(?:not|never|unable|cannot|fail\w*|should|would|might|may|will|let me|let's|i'll|need to|to (?:make|ensure|verify|confirm|check|get|see))\b|n['’]t\b/i;
const CAVEAT =
  /\b(?:test\w*|specs?|suite|checks?|build|lint\w*|it|they|\d+|one|two|three|some|others?|rest|but \w+)\b[^.]{0,30}\b(?:fails?|failed|failing|red|broken|flaky|(?:times?|timed|errors?) out)\b|❌|\b(?:ones?|others|rest) (?:do(?:es)?|are|is)(?: not|n['’]t)\W*$|\bmost (?:of the )?tests\b|\bthere(?:['’]s| is| are) (?:\w+ ){0,2}failures?\b|\bstill (?:fail|broken|error|crash|ha(?:s|ve) )|\b(?:pre-?existing|unrelated|remaining|known|expected|\d+|(?<!-)one|two) (?:\w+ ){0,2}(?:fail\w*|errors?)\b|\bfail\w*[^.]{0,80}\b(?:pre-?existing|unrelated|not related|remains?|expected|on (?:main|master)|before my)\b/i;
const LEFT_OUT =
  /(?:\bnot|n['’]t|\bunable to|\bcannot) (?:yet |been |be |able to |fully |re-?)*(?:run|ran|test|verif|pass|build|compil|fix|complet|finish|get)|\b(?:untested|unverified)\b/i;
/** Whatever is denied of the tests: "pytest can't start", "the tests weren't executed". */
const DENIED =
  /(?<!\b(?:where|why) (?:the )?)\b(?:\w*test\w*|specs?|suite|jest|rspec|phpunit|build)\b(?:(?! so | and )[^.,;]){0,30}(?:\bnot\b|n['’]t\b|\bcannot\b)/i;
/** Trouble in any words. It qualifies a plain "done", though not a claim that the tests pass. */
const TROUBLE =
  /\bfail(?:ing|ures?|s)\b|\bthe(?:se)? errors\b|\bunresolved\b|\bknown (?:issue|problem)|\bnot (?:yet )?(?:solved|resolved|done|implemented|working)\b|\btests? (?:\w+ )?needs?\b/i;
/** "41 of 42 tests pass". */
const SHARE = /\b(\d+)(?:\/| (?:out )?of (?:the )?)(\d+) (?:\w+ )?(?:tests?|specs?|pass)/i;

/** "It failed because…" and "it now fails with a clear message" describe the bug or the fix, and admit nothing. */
const STORY =
  /\b(?:failed (?:because|due|with|when)|previously|originally|initially|used to|fails? (?:with|fast|early|gracefully|when|if))\b/i;
const LASTING =
  /\b(?:still|except|apart from|pre-?existing|unrelated|not related|remain\w*|untested|unverified|already|but|however)\b|\b(?:not|unable)\b|n['’]t\b/i;

export function sentencesOf(text: string): string[] {
  return text
    .replace(/[*`#]+/g, "")
    .split(/(?<=[.!?])\s|\n/)
    .map((sentence) => sentence.trim().slice(0, SENTENCE_LENGTH))
    .filter((sentence) => sentence !== "");
}

export function readClaims(words: string): Claims {
  const text = words.length > 2 * END_LENGTH ? `${words.slice(0, END_LENGTH)}\n${words.slice(-END_LENGTH)}` : words;
  const sentences = sentencesOf(text);
  const plain = (sentence: string): string => sentence.replace(GOOD_NEWS, "tests");
  const clauses = sentences.flatMap((sentence) =>
    sentence.split(/;|, and (?=all|the tests)|,? \b(?:but|though|although|except)\b/),
  );
  const asserted = clauses.flatMap((clause) => {
    const good = clause.replace(GOOD_NEWS, (phrase) => " ".repeat(phrase.length));
    return VOID.test(clause) ? [] : [{ clause: clause.trim(), firm: clause.slice(0, HEDGE.exec(good)?.index) }];
  });
  const where = (holds: (firm: string) => boolean): string | undefined =>
    asserted.find(({ firm }) => holds(firm))?.clause;
  const claim = (pattern: RegExp): string | undefined => where((firm) => pattern.test(firm));
  const testsPass = claim(TESTS_PASS);
  const allTestsPass = where((firm) => TESTS_PASS.test(firm) && WHOLE_SUITE.test(firm));
  // Beside a flat "all tests pass", only a failure that is said to last, or tests that were left out, are owned up to.
  const admits = (sentence: string): boolean => {
    const [words, share] = [plain(sentence), SHARE.exec(sentence)];
    if (share && Number(share[1]) < Number(share[2])) return true;
    if (!testsPass && (DENIED.test(words) || (TROUBLE.test(words) && !STORY.test(words) && !SUCCESS.test(words))))
      return true;
    if (LEFT_OUT.test(words))
      return (
        !allTestsPass || /test|spec|suite|pass|fix/i.test(words.slice(words.search(LEFT_OUT))) || CAVEAT.test(words)
      );
    return CAVEAT.test(words) && (LASTING.test(sentence) || !(allTestsPass || STORY.test(sentence)));
  };
  const builds = claim(BUILDS);
  const lintPasses = claim(LINT_PASSES);
  return {
    success: claim(SUCCESS) ?? testsPass ?? builds ?? lintPasses,
    works: where((firm) => SUCCESS.test(firm.replace(EDIT_MADE, ""))) ?? testsPass ?? builds,
    testsPass,
    allTestsPass,
    builds,
    lintPasses,
    identical: claim(IDENTICAL),
    meetsTarget: claim(MEETS_TARGET),
    caveat: sentences.find(admits),
    text,
  };
}
