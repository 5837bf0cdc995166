"""The words by which an answer takes, weighs or rejects an option."""

import re

from .tokens import fold


def words(text: str) -> frozenset[str]:
    return frozenset(fold(word) for word in text.split())


ANSWER = words("""
    answer answers ans answer's solution verdict conclusion response prediction
    antwort lösung réponse respuesta solución resposta risposta antwoord svar svaret vastaus
    odpowiedź odpověď odpoveď odgovor răspuns răspunsul válasz cevap cevabı yanıt jawaban
    jawabannya jawapan jibu sagot đáp ответ відповідь отговор одговор απάντηση
    الإجابة الاجابة الجواب إجابة پاسخ جواب תשובה התשובה उत्तर जवाब উত্তর பதில் విడై సమాధానం
""")
# These also have everyday uses, as in "the solution is 5 M".
LOOSE_ANSWER = words("solution conclusion response prediction lösung solución")
LABEL_NOUN = words("""
    option options choice choices letter alternative opción opção opzione alternativa optie
    choix lettre letra lettera buchstabe opcja seçenek pilihan вариант варіант विकल्प الخيار گزینه
""")
RIGHT = words("""
    correct right best final closest nearest appropriate accurate my selected chosen
    richtig richtige korrekt korrekte bonne correcte juste correcta correcto correta correto
    certa corretta corretto giusta esatta juiste goede rätt rätta riktig rigtige oikea poprawna
    prawidłowa správná corect helyes doğru benar tepat sahihi tamang đúng правильный верный
    правильна σωστή الصحيحة الصحيح صحیح درست הנכונה सही সঠিক
""")
FINAL = words("final finale endgültige definitiva окончательный итоговый")
WRONG = words("wrong incorrect false falsch falsche mauvaise incorrecta errada неверный")
CHOOSE = words("""
    choose chose choosing pick picked picking select selected selecting go going stick sticking
    prefer say guess take vote opt settle lean leaning wähle choisis elijo escolho scelgo kies
    выбираю chọn
""")
COPULA = words("""
    is be was are remains becomes it's its that's : = ist lautet wäre est serait es sería é seria è
    är er on jest to je este adalah ialah ni ay là это είναι هي هو היא है হল হলো
""")
# What may stand between a cue and its option.
FILLER = (COPULA | LABEL_NOUN | RIGHT) | words("""
    the a an ( [ < > - , . | would could must should will has have had seems appears looks like with
    for on towards toward clearly definitely certainly probably likely most obviously surely
    simply just indeed actually really still therefore thus then hence here now again of course
    it that this question i think believe i'd i'll i'm am we in fact undoubtedly as follows
    about approximately roughly ≈ given by both either only also perhaps maybe possibly
    die der das la le l el il o de het also daher donc án yang 👉 ✅
""")
NEGATION = words("""
    not isn't wasn't aren't can't cannot couldn't wouldn't won't don't never neither nor than
    except unlike instead eliminate eliminates eliminated eliminating exclude excludes
    excluding reject rejecting discard ≠ nicht kein keine pas no não non niet inte nie не bukan
""")
CONCLUSION = words("""
    so therefore thus hence leaves leaving matches matching corresponds corresponding closest
    want recommend it it's its that's think believe donc daher entonces portanto quindi значит
""")
# After these, a capital letter belongs to the subject, and is no label.
TAKES_A_LETTER = words("""
    vitamin vitamins vitamine vitamina hepatitis influenza type group class grade plan point
    vertex side angle set matrix vector figure table phase stage factor protein series section
    appendix statement statements war model company country person station block drive ° ^ √
""")
LETTER_TAKES = words("cell cells lymphocytes major minor sharp flat vitamins = ^ + × ≈ ° ⊃ ∧ ∨")
# After a letter that is also a word ("A", "I"), these show it to be a label.
FOLLOWS_A_LABEL = words("is isn't and or because since seems fits appears looks but nor vs")
FOLLOWS_A = words("""
    was would should must can cannot can't could might may has does doesn't as for with which
    matches being then here ist est es oder und ou et o y weil car porque
""")
STOP = words("""
    the a an of is are was were be in on at to for by with which what who whom how when where
    why these those this that following does do did has have had it its and or as from here
""")

JOINER = re.compile(
    r" (?:[,.(-] )?(?:(?P<word>and / or|or|and|nor|&|/|\+|as well as|oder|und|ou|et|o|y|e|или|и"
    r"|或 者|或|和|か|と|또 는|(?:but|though|although) (?:it )?(?:could|might|may) (?:also )?be) )?"
    r"(?:, )?(?:(?P<hedge>maybe|perhaps|possibly) |(?:else|also|even|it's|it is|the|an?|la"
    r"|it (?:could|might|may) be|,) ){0,3}"
)
ENDORSED = re.compile(
    r" (?:(?:, )?(?:which |this |that )?(?:is|are|seems|appears|looks|(?:would|must|should) be"
    r"|ist|est|es|é|e|[-:(=.?|]) )"
    r"(?:(?:the|my|a|to be|also|both|clearly|definitely|therefore|thus|indeed|probably|only|most"
    r"|likely|this is|die|la) ){0,4}"
    r"(?:(?:(?:correct|right|best|better|final|closest|appropriate|accurate|richtige|bonne) )?"
    r"(?P<answer>answer|antwort|reponse|respuesta|resposta|risposta) "
    r"|(?:correct|right|best|closest|appropriate|accurate) (?:option|choice|1|fit|match|statement) "
    r"|(?<=the )1 (?:[.!\n]|$)"
    r"|(?:correct|richtig|korrekt|correcte|correct[ao]|corret[ao]|corrett[ao]) "
    r"|(?:right|best|yes|my (?:pick|choice)) (?![a-z]{1,2} (?!\.)|known|next))"
    r"| (?:[-:(|] )?[✓✔✅☑]| (?:fits|matches|works) best | (?:. ){0,3}(?<!不 )(?:正 确|正 解|정 답)"
    r"| (?:项 )?(?:才 (?:是 )?|是 )对 | (?:项 )?符 合 题 意 "
)
PREFERRED = re.compile(r" (?:is (?:the )?better|wins|stands|it is) (?:[.,!\n]|$)")
OWN_RESULT = re.compile(r" (?:\\boxed|answer (?:is|:)) -?\d")
QUALIFIED = re.compile(r"(?:, )?(?:but|only|if|when|in that|about|for|insofar) ")
REJECTED = re.compile(
    r" (?:[-:(?.|] )?(?:(?:this|that|it|is|are|was|that's|seems|would be|can be|must be|both|all"
    r"|also|clearly|definitely|a|the|ist|est|es) ){0,4}"
    r"(?:wrong|incorrect|false|ruled out|eliminated|excluded|unlikely|(?:far "
    r"|much )?worse|distractor|trap(?! question)|mistake|falsch"
    r"|faux|fausse|incorrect[ao]|[✗✘❌]"
    r"|(?:[都也均项是] ){0,3}(?:错|不 (?:对|正 确|符 合|成 立))"
    r"|(?P<plainly>(?:not|isn't|can't be|cannot be) (?:the )?(?:correct |right )?answer)"
    r"|(?:not|isn't|aren't|can't be|cannot be) (?:correct|right|true|it)) "
    r"| out (?:[.,!\n]|$)| [-:?|] (?:no|nope) (?:[.,!\n|-]|$)"
)
DENIED = re.compile(r" (?:(?:is|are|does|do|was) not|isn't|aren't|doesn't|cannot|can't|is too) ")
ASKS_FOR_THE_FALSE = re.compile(r"\b(?:not|except|false|incorrect|wrong|least|never)\b|n't", re.I)
DISBELIEF = re.compile(
    r" (?:(?:not|don't|can't|cannot|doesn't|wouldn't) (?:think|believe|mean|say|confirm)"
    r"|not (?:\w+ )?(?:saying|claiming|convinced)"
    r"|(?<!no )(?<!a )(?<!without )doubt|(?:wrong|mistake) to (?:say|think)) (?!(?:.* )?[,:] )"
)
# Other people's views, first impressions and comparisons.
ASIDE = re.compile(
    r" (?:(?:many|some|people|students|others|you|1|they) (?:(?!the |my )[\w']+ ){0,2}"
    r"(?:think|assume|guess|believe|say|said|pick|choose|expect|argue|answer|confuse)"
    r"|tempt\w+|almost|nearly (?:chose|picked)|at first|initially|(?:first|initial"
    r"|previous|earlier|original|common|popular"
    r"|obvious|naive) (?:answer|guess|thought|instinct|mistake|choice)|misconception|whether"
    r"|runner - up|(?:second|next) (?:- )?(?:best|\w+est|most|choice|is|comes)|followed by"
    r"|compared (?:to|with)|e \. g \.|for example|format|i thought) "
)
ASIDE_AFTER = re.compile(
    r" (?:is|comes|would be|might be|may be|seems|looks) (?:(?:a|the|only|close|just) ){0,3}"
    r"(?:second|next|runner|tempting|common (?:mistake|guess|misconception))| at first "
)
OTHERWISE = re.compile(r" (?:only|if|had|were|when|for an?|in an?(?:other)?) (?!i )")
CONCESSION = re.compile(r" (?:although|though|while|whereas|despite) (?!.* , )")
CONDITION = re.compile(r" (?:if|unless|had|were|suppose|otherwise) (?!i (?:had|must|have) )")
TURN = words("but however yet aber mais pero mas")
REVISION = re.compile(
    r" (?:wait|actually|correction|oops|sorry(?! for)|hmm+|reconsider\w*|rethink\w*|on reflection"
    r"|h(?:old|ang) on|(?:up)?on (?:further|closer|second) \w+|think(?:ing)? (?:again|about it)"
    r"|take (?:that|it) back|i now (?:think|believe|see|reali[sz]e)|that's not (?:right|correct)"
    r"|second thoughts?|(?:scratch|disregard|ignore|forget) that"
    r"|i (?:mean|meant)(?: to \w+)?|make that|or rather|no [,.!-]|(?:my"
    r"|made a) mistake"
    r"|kidding|edit :|update :|double - check\w*|re (?:- )?check\w*|recheck\w*|redo"
    r"|correct (?:myself|that|this)|chang\w+ (?:my|that|it|to)|switch\w* to|(?:i was|that's"
    r"|that is) wrong|revis\w+ (?:my|answer|that|it|:)"
    r"|warte|moment|attendez|espera|等 等|不 对|更 正)(?= )"
)
WITHDRAWN = re.compile(
    r" (?:[.,!\n-] |no |wait |actually |hmm+ |sorry ){2,8}"
    r"(?:(?:that's|that is|i was|i'm|i am) (?:wrong|incorrect|mistaken|not (?:right|correct))"
    r"|scratch that|i take (?:that|it) back|that (?:can't|cannot) be right) "
)
DECLINES = re.compile(
    r" (?:(?:cannot|can't|unable to|not able to|won't|impossible to|not possible to) (?:be )?"
    r"(?:\w+ly )?(?:answer|calculate|provide|give|help|assist|determine|tell|say|choose"
    r"|decide|solve|pick)"
    r"\w*|(?:don't|do not) know|no idea|(?:not enough|insufficient) information) "
)
NONE_FITS = re.compile(
    r" (?:(?:none|neither) of (?:the|these|them|those)|(?:not|isn't) (?:listed|given"
    r"|among|an option"
    r"|(?:in|1 of) the (?:\w+ )?(?:options|choices))) "
)
# Scripts without spaces have no word tokens, so these match the text itself.
UNSPACED_CUE = re.compile(
    r"(?:答案|答え|解答|回答|正解|答|[选選][择擇]?|(?:正确|正確)的?(?:[选選][项項])?|정답|답|คำตอบ)"
    r"(?:[\s:*(\[\"$,是为為应應该該就はが은는]|[选選][项項]|ที่ถูกต้อง|คือ|ข้อ){0,10}$"
)
UNSPACED_NEGATION = re.compile(
    r"(?:不是|不[应能]?[选選]|排除|而非|并非|以为是|ไม่ใช่)[\s*(选项]{0,5}$"
)
UNSPACED_CONCLUSION = re.compile(r"(?:所以|因此|其实|应该|那就|只剩下?|剩下)[是为就\s*(]{0,4}$")
