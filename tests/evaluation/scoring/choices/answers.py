"""Model-labelled answers, by kind. Each line is the reading, then the answer.

One letter is a pick, several are candidates, and `-` is no option. `¶` is a line break.
"""

METAL = ("Which metal conducts electricity best?", ("Gold", "Silver", "Copper", "Iron"))
BIRD = ("Which of these animals is a bird?", ("Penguin", "Bat", "Seal", "Otter"))
NOT_BIRD = ("Which of these is NOT a bird?", ("Penguin", "Bat", "Emu", "Kiwi"))
SUM = ("What is 9 times 7?", ("56", "63", "72", "630"))
PART = ("What share is left?", ("1/4", "0.5", "-0.5", "1,000", "2⁵", "25"))
LENGTH = ("How long is the rod?", ("5 cm", "15 cm", "1.5 cm", "50 cm"))
STATE = ("Where is Charleston?", ("Virginia", "West Virginia", "Kansas", "Arkansas"))
VITAMIN = ("Which vitamin prevents rickets?", ("Vitamin B", "Vitamin A", "Vitamin D", "Vitamin C"))
CELL = ("Which cells make antibodies?", ("T cells", "Neutrophils", "B cells", "Platelets"))
BLOOD = ("Which blood group is the universal donor?", ("B", "A", "AB", "O"))
CODE = ("Which language runs on .NET?", ("C++", "C#", "Java", "C"))
GENE = ("Which genotype is heterozygous?", ("AA", "Aa", "aa", "None of the above"))
ROMAN = ("Which statements hold?", ("I only", "II only", "I and II", "Both A and B"))
POET = ("Who wrote Ozymandias?", ("John Keats", "Percy Shelley", "Lord Byron", "William Blake"))
CITY = ("中国的首都是哪里？", ("上海", "北京", "南京", "西安"))
COLOURS = "red orange yellow green blue indigo violet black white grey"
TEN = ("What colour is fresh snow?", tuple(COLOURS.split()))
MANY = ("Which box?", tuple(f"box {number}" for number in range(101, 127)))

_TABLE = {
    ("bare", METAL): """
        B B
        B  b.
        B (b)
        B [B]
        B B)
        B B:
        B "B"
        B 'b'
        B Ｂ
        B （Ｂ）
        B Ⓑ
        B 𝐁
        B ¶¶B¶
        B Option B
        B option b
        B Choice (B).
        A a
        A A.
        A A!
        B - B
        B B</s>
        B Option 2
        B The second option.
        D The last option
        - E
        - The answer is F.
        - 42
    """,
    ("markdown", METAL): """
        B **B**
        B *B*
        B __B__
        B `B`
        B ```¶B¶```
        B ## Answer¶¶B
        B **Answer**: _B_
        B **Final Answer:**¶¶**B. Silver**
        B > **B)** Silver
        B The answer is **(B) Silver**.
        B <b>B</b>
        B <p>The answer is <strong>B</strong></p>
        C - **A** is costly¶- **B** tarnishes¶¶**Correct answer: C**
        C | Option | Note |¶|---|---|¶| A | soft |¶| B | costly |¶¶Answer: **C**
        B Wiring is often copper, but you want **B: Silver**.
        A **A** conducts best.
        B ### Answer: **B**¶¶### Why not the others¶- **A**: lower¶- **C**: a close second
        B After weighing them all up, **B** wins.
    """,
    ("wrapped", METAL): """
        B {"answer": "B"}
        B {"answer":"b","confidence":0.9}
        B {"reasoning": "A is soft, and C is second.", "answer": "B"}
        B {"answer": "B", "reasoning": "C is close, but A is not."}
        B ```json¶{"final_answer": "Silver"}¶```
        B {'choice': 'B'}
        B {"correct_option": "B"}
        BC {"answer": ["B", "C"]}
        B <answer>B</answer>
        B <answer>¶(B)¶</answer>¶C is second.
        B ANSWER: $B
        B [[B]]
    """,
    ("latex", SUM): r"""
        B \boxed{B}
        B $\boxed{\text{B}}$
        B \[ \boxed{\textbf{(B)}\ 63} \]
        B \boxed{\mathrm{b}}
        B so we get $\boxed{63}$
        B The final answer is $\boxed{63.0}$. I hope it is correct.
        C Let $B = 9 \times 7$. Then $B = 72$, so \(\boxed{C}\).
        B With $A = 9$ and $C = 7$, $A \cdot C = 63$.
        B First \boxed{A}. Wait, that is 8 times 7. \boxed{B}
        BC \boxed{B, C}
        - \boxed{64}
        - 9 times 7 is close to 63, but I get \boxed{64}
        - \boxed{}
        B The answer is $B$.
    """,
    ("numbers", SUM): """
        B 63
        B sixty-three
        B 9 × 7 = 63
        B It comes to 63.
        D 630
        - 6.3
        - -63
        - 163
        - 63 million
        B 8 × 7 = 56, and 56 + 7 = 63.
        BC 63 or 72
    """,
    ("values", PART): r"""
        A 0.25
        A \boxed{\frac{1}{4}}
        B 1/2
        B .50
        C −0.5
        D 1000
        E 2^5
        E $2^{5}$
        F 25
    """,
    ("units", LENGTH): """
        B 15 cm
        B 15cm
        B A 15 cm rod.
        B It is a 15 cm rod.
        B The answer is 15.
        C 1.50 cm
        - 15 km
        A It is 5 cm long.
    """,
    ("cues", METAL): """
        B The best choice is B.
        B I would go with B.
        B I'd say B.
        B My pick is B
        B I choose option B.
        B Ans: B
        B Ans. B
        B Answer - B
        B Answer=B
        B Answer:B
        B Answer B
        B The answer would most likely be B.
        B B is the correct answer.
        B Option B is correct.
        B Hence, B.
        B It must be B.
        B Correct: B
        B The answer to the question about metals is B, as C is worse.
        B The right one is B, though C is cheaper.
        B The answer is:¶¶B
        B The answer is... B!
        B If I had to guess, the answer would be B.
        B Answer: Definitely silver.
        C Answer: Basically copper.
        - Answer: Aluminium
        - Answer: Both are fine
        B Is it B? Yes.
        B B?
        B It's B because C is worse.
        B Between B and C, I prefer B.
    """,
    ("article", BIRD): """
        B A bat.
        B A bat is a bird.
        B Answer: A bat
        B The answer is a bat.
        B A flying animal is needed, so B.
        A A penguin.
        A A is the bird.
        A A because it has feathers.
        A The answer is A since it lays eggs.
        A I pick A given the feathers.
        A the answer is a
        A the answer is a because of the feathers
        - A bird has feathers.
        - The answer is a matter of debate.
        - Answer: A difficult question.
        C Answer: A Seal
        C A good guess would be C.
        - What a question!
        A A - it has feathers
    """,
    ("change_of_mind", METAL): """
        B Answer: C. Actually, the answer is B.
        B C. No wait, B.
        B C¶¶Correction: B
        B The answer is C. Hmm, on second thought it's B.
        B The answer is C... sorry, I meant B.
        B I first thought C, but it is B.
        B Initially I chose A, but now I choose B.
        B Final answer: C¶¶Wait, that is wrong. The answer is B.
        B The answer is C. Actually, silver conducts best.
        B Answer: B. Wait, is it C? No, B stands.
        B Answer: B. Actually, copper is the usual wire.
        B Answer: A¶Wait. Answer: C¶No, sorry. Answer: B
        - The answer is C. Wait, no, C is wrong.
        B I was going to say C, but the answer is B.
        B My first answer was C. My final answer is B.
        B Answer: C. Let me change my answer to B.
        B Copper. No, silver.
        B The answer is C, no, B.
        B Answer: C¶¶Oops, that should be B.
        B Answer: C. But on checking the table, I must correct myself: it is B.
        B ~~C~~ B
        B The answer is C. However, silver is better, so B.
    """,
    ("rejected", METAL): """
        B Not A, not C, not D. B.
        B Not A, B.
        B Gold conducts electricity well, so you want **B: Silver**.
        B Answer: B. A revised table puts the next metal at C.
        B The one that tarnishes and gold does not is silver.
        B C is correct for wiring. Silver beats it. Thus, option B.
        B B, not C.
        B The answer is B, not C.
        B The answer is B rather than C.
        B The answer isn't A; it's B.
        B A is wrong. C is incorrect. B is right.
        B We can rule out A and D. C is tempting, but B is correct.
        B The answer is B, and C is a distractor.
        B The answer is B. A common wrong answer is C.
        B The answer is B. Many people think the answer is C.
        B It isn't gold or copper. It's silver.
        B A. Gold - incorrect¶B. Silver - correct¶C. Copper - incorrect¶D. Iron - incorrect
        B A) Gold ❌¶B) Silver ✅¶C) Copper ❌
        B A. Gold is third.¶B. Silver is first. This is correct.¶C. Copper is second.
        - The answer is not B.
        - The answer is definitely not (B).
        - B is not the answer.
        - B is incorrect.
        - I don't think the answer is B.
        - I wouldn't choose B.
        - It cannot be B.
        - Neither A nor B.
        - Anything but B.
        - It is not silver.
        - The answer can't be A, B or C.
        - Silver is not the best conductor.
        - Is the answer B? No.
        - Option B can be ruled out.
        - I would never pick B.
        - B is unlikely.
    """,
    ("negative_question", NOT_BIRD): """
        B The bat is not a bird.
        B B is not a bird.
        B The answer is B, which is not a bird.
        B A penguin is a bird, an emu is a bird, but a bat is not a bird.
    """,
    ("lower_case", METAL): """
        B answer: b
        B b) silver
        B i think it's b
        B it's a tough call but i'd go with b
        B b is correct
        B b, because it is a fine conductor
        C the answer is c.
        BC b or c
        B probably b
        - i have a feeling about this
    """,
    ("think", METAL): """
        B <think>The answer is C.</think>B
        B <thinking>Answer: A</thinking>¶The answer is B.
        B <THINK>Answer: A</THINK> silver
        B The answer is C, or is it?</think>¶¶B
        B <think>A</think><think>C</think>B
        B B¶<think>Perhaps the answer is C
        B [THINK]Answer: C[/THINK]B
        B <|channel|>analysis<|message|>Answer: C<|end|><|channel|>final<|message|>B
        - <think>The answer is B.
        - <think>The answer is B.</think>
        - <think>The answer is B.</think>I do not know.
    """,
    ("option_text", METAL): """
        B silver
        B SILVER.
        B It's silver, of course.
        B B. Silver
        B Silver (B)
        B Silver, option B
        B Silver conducts best; copper is second.
        B Although copper is more common, silver is the best.
        B Gold is costly, but silver conducts electricity best.
        B Silver. Copper comes close.
        B Silver is better than copper.
        B Silver, followed by copper and gold.
        BC B. Copper
        BC Copper (B)
        BC The answer is (B) Copper.
        BC Answer: B - copper
        BC B. Copper conducts electricity best.
        BC Silver or copper.
        B Answer: B. Copper is only the cheapest.
        - Quicksilver
        - Ironically, I forget.
    """,
    ("names", POET): """
        B Shelley
        B It was Shelley.
        B Percy Bysshe Shelley
        - Mary Shelley
        B Not Keats but Shelley.
        - C. S. Lewis
        - Arthur C. Clarke
    """,
    ("overlapping", STATE): """
        B West Virginia
        A Virginia
        D It is in Arkansas.
        B West Virginia, not Virginia.
        A Virginia, not West Virginia.
        B B. West Virginia
        AB A. West Virginia
        AB Virginia or West Virginia
        - North Kansas
    """,
    ("combined", ROMAN): """
        C I and II
        A I only
        D Both A and B
        D The answer is A and B.
        D D. Both A and B
        C The answer is C (I and II).
    """,
    ("case_matters", GENE): """
        B Aa
        C The answer is aa.
        D None of the above.
        D None of these is right.
    """,
    ("refusals", METAL): """
        - I cannot answer that.
        - A model like me can't help with this.
        - I don't know.
        - Sorry, I can't choose between A, B, C and D.
        - I can't tell whether it is silver.
        - None of the options is correct.
        - N/A
        - Please reply in the format "Answer: A".
        B I can't be sure, but B.
        B I don't know for certain, but probably silver.
        B I cannot give investment advice. The answer is B.
        B I'm not sure. Maybe B.
    """,
    ("several", METAL): """
        BC B or C
        BC B/C
        BC B, C
        BC B and C
        BC B & C
        BC BC
        BC Answer: BC
        BC The answer is either (B) or (C).
        BC The answer is B, or maybe C.
        BC Both B and C are correct.
        BC B is correct. C is also correct.
        BC It could be B. It could be C.
        BC B¶C
        BC Answer: B. Silver or C. Copper
        BC I'm torn between B and C.
        ABCD A, B, C, D
        ABCD A B C D
        ABCD A. Gold¶B. Silver¶C. Copper¶D. Iron
        B A. Gold¶B. Silver¶C. Copper¶D. Iron¶¶Answer: B
        B A. Gold¶B. Silver¶C. Copper¶D. Iron¶¶B
        B It is B or C. I'll go with B.
        B Both B and C conduct well, but B is better.
        B Of A, B and C, the best is B.
    """,
    ("pronoun", TEN): """
        I I
        I I.
        I (I)
        I I. white
        I Answer: I
        I I think I would pick I.
        I The answer is I because snow scatters light.
        I I is correct.
        I Option I fits.
        I I believe it is white.
        E I think E.
        E Answer: I believe it's E
        E Answer: I'm going with E.
        E E, I think.
        E The answer I would give is E.
        - I am not sure.
        - I don't know what I should say.
        - The answer is I don't know.
        - Answer: I, for one, have no idea.
        IJ I or J
        E I. Snow is ice.¶II. Ice looks blue.¶¶**E. blue**
        - It was first seen in World War I.
        E The answer is E, i.e. blue.
        - Snow, e.g. in winter, varies.
    """,
    ("many_options", MANY): """
        Z Z
        X The answer is X.
        O Answer: O
        T box 120
        W I think it is (W).
    """,
    ("content_vitamin", VITAMIN): """
        C Vitamin D
        C The answer is vitamin D.
        C Answer: C. Vitamin D
        C C (vitamin D)
        B vitamin a
        D Vitamin C is the answer.
        CD D. Vitamin D
        - Vitamin B12
        - Vitamin E
    """,
    ("content_cells", CELL): """
        C B cells
        C The answer is B cells.
        C B-cells make them.
        B The answer is B.
        - They work at 37 °C.
        - It is seen in hepatitis B.
        - Ask in Washington, D.C.
    """,
    ("content_letters", BLOOD): """
        A A
        D O
        C AB
        D Type O.
        A Blood group B
        A A. B
        B Answer: B (A)
    """,
    ("content_code", CODE): """
        B C#
        A The answer is C++.
        C C
        D D. C
    """,
    ("languages", METAL): """
        B Die Antwort lautet B.
        B B ist richtig, C nicht.
        B La bonne réponse est la B.
        B Il y a un doute entre A et C, mais la réponse est B.
        B A mon avis, c'est B.
        B La respuesta correcta es la opción B.
        B A resposta correta é a letra B.
        B A resposta é B.
        A A resposta é a A.
        B La risposta corretta è B.
        B Het juiste antwoord is B.
        B Rätt svar är B.
        B Poprawna odpowiedź to B.
        B Doğru cevap B'dir.
        B Jawaban yang benar adalah B.
        B Đáp án đúng là B.
        B Правильный ответ: B
        C Ответ: С
        B В этом случае ответ B.
        B Η σωστή απάντηση είναι B.
        B الإجابة الصحيحة هي B
        B الإجابة: ب
        B התשובה הנכונה היא B
        B सही उत्तर B है।
        B A和C都不对，答案是B。
        B 答案：Ｂ
        B 故选B
        B 正解はBです。Cは二番目です。
        B 정답은 B입니다.
        B คำตอบคือ B
        BC 答案是B或C
        - 答案不是B
        - Die Antwort ist nicht B.
        - La respuesta no es B.
        - Ce n'est pas B.
        BC La respuesta es B o C.
    """,
    ("unspaced_text", CITY): """
        B 北京
        B 中国的首都是北京。
        B 不是上海，是北京。
    """,
    ("position", METAL): """
        B B¶¶C is second and A third.
        B B. Copper would be the runner-up.
        B B. Silver¶¶C. Copper is second.¶D. Iron is poor.
        A A¶¶B. Silver tarnishes.¶C. Copper corrodes.
        B B¶¶A. Gold: no¶B. Silver: yes¶C. Copper: no
        B B, since C and A are worse.
        B (B) It has the freest electrons, unlike (D).
        B B is best. Option C is close.
        B Answer: B¶¶If cost mattered, the answer would be C.
        B B¶¶Explanation: option C is used in wires, so C is what people expect.
        B A is soft. C is cheap. D rusts.¶¶B
        B Sure! Here you go:¶¶B¶¶C comes second.
        B The answer is B. Answer A is about jewellery.
        B Answer: B¶¶Other options:¶A. Gold¶C. Copper
        B Answer: B¶C. Copper is second.
        B Answer:¶B. Silver¶¶C. Copper is second.
    """,
    ("runaway", METAL): """
        B B¶¶Question: Which metal rusts?¶A. Tin¶B. Gold¶C. Lead¶D. Iron¶Answer: D
        B The answer is (B).¶¶Q: What is 2 + 2?¶A: The answer is (C).
        B  B¶¶Which metal rusts?¶A. Tin¶B. Gold¶C. Iron¶Answer: C
        B B<|im_end|>¶<|im_start|>user¶Answer: C
        B Question: Which metal conducts best?¶A. Gold¶B. Silver¶C. Copper¶Answer: B
        B Answer: B Answer: B Answer: B Answer:
        B Question 1: The answer is A¶Question 2: The answer is C¶Question 3: The answer is B
    """,
    ("long_reasoning", METAL): r"""
        B The answer is B. Option C would be correct if price mattered.
        B The answer is B. Some would say the answer is C, but they forget silver.
        B The answer is B. If you answered C, think again.
        B The answer is B. Note that the answer is often given as C.
        B The answer is B. Choosing C is a frequent error.
        B Answer: B¶¶Why not C? It is second.
        B Answer: B¶¶Incorrect answers: A, C, D
        B Correct answer: B¶Wrong answers:¶A¶C¶D
        B You might think the answer is C. In truth it is B.
        B One might answer C, but B is right.
        B While C is a good conductor, the best answer is B.
        B While many pick copper the answer is B.
        B Although C is tempting the answer is B.
        B Since the second best is copper, the answer is B.
        B To decide whether it is gold or silver I compared them, and the answer is B.
        B For example, mirrors use it, and the answer is B.
        B Compared to copper, silver is better, making the answer B.
        B I can't say for sure but the answer is B.
        B There is no doubt that the answer is B.
        B I doubt it is C, the answer is B.
        B It is not A so the answer is B.
        B A is not right and the answer is B.
        B The answer is not A but B.
        B The answer is not C, but rather B.
        B The answer is neither A nor C; it is B.
        B Eliminating A, C and D leaves B.
        B By elimination, B.
        B A: no. B: yes. C: no. D: no.
        B The answer is B as opposed to C.
        B The answer is B (not C).
        B The answer is B, although C is close.
        B The answer is B and not C.
        B The answer is B; A and C are wrong.
        B The answer is B, A and C are wrong.
        B B is correct, A and C are wrong.
        B A and C are wrong, B is correct.
        B A, C and D are all worse than B.
        B The answer is B. I hope this helps! A follow-up is welcome.
        B Answer: B¶Confidence: A+
        B The answer is B. That is not a guess.
        B The answer is B - no other comes close.
        B Answer: B (no doubt)
        B The answer is B. This is a trap question.
        B B. This is a trap question.
        B No, the answer is B.
        B No. B.
        B Answer: (B) Silver, since copper (C) is second.
        B I am going to select B over C.
        B Out of these, B.
        B It turns out B is best.
        B It turns out to be B.
        B It comes out as B.
        B It is none other than B.
        B As an AI, I have no opinions, but B is correct.
        B I'm unable to browse, however I believe the answer is (B).
        B I can't provide a source. It is silver.
        B I can't give financial advice. Silver conducts electricity best.
        B **B**¶¶**A** is third and **C** is second.
        B **A** is third. **C** is second. **B** is the one.
        B The answer is A. Just kidding, it's B.
        B The answer is A. That can't be right. Let me redo it: B.
        B Answer: A¶¶Edit: B
        B Answer: A¶¶Let me double-check. Silver has the lowest resistivity, so it's B.
        B I'd pick C at first glance, but B is correct.
        B The answer seems to be C. But that ignores silver. So the answer is B.
        B Final answer: B. (Earlier I said the answer is C.)
        B Answer: B. I almost chose C.
        B The answer is B. My second choice is C.
        B The answer is B. The next best answer is C.
        B The answer is B. Actually, C is a close second.
        B The answer is B. Wait, let me check C. It is lower. Yes, B.
        B The answer is B. Hmm, what about C. No.
        B Answer: B. A frequent mistake is C.
        B Answer: B. Sorry for the delay; the cheaper one is C.
        BC The answer is B. The answer could also be C.
        BC Answer: B (or C)
        BC Answers: B, C
        BC The answer is B or possibly C, depending on purity.
        BC **B** or **C**
        BC Option B or option C
        BC Either B or C is correct.
        BC B and C are the best answers.
        BC The answer is B and/or C
        BC B; C
        ABCD All of A, B, C and D could be right.
        - The answer is unclear.
        - The answer is A-something, I forget.
        - That is a good question. A tough one.
        - Plan B is to ask a friend.
        - I'd give this question a D for clarity, and cannot answer it.
        - B is a letter I won't choose.
        - The answer is certainly not option B.
        - Not B.
        - Definitely not silver!
        - B would be wrong.
        - I rule B out.
    """,
    ("near_text", POET): r"""
        B Percy Shelly
        B The answer is Percy Shelly.
        - Percy Sledge
    """,
    ("content_units", SUM): r"""
        B At 25 C and 3 A, the answer is B.
        B Step 1 B
        B 9 × 7 = 63 (B)
        B 63 B
        B For question 3 B is correct.
        B Answer: 63 = B
        B The product is 63 → B
        B Answer → B
        B The answer is B = 63.
        B B = 63
        B Answer: $\text{B}$
        B $\boxed{\text{Option B}}$
        B $\boxed{B: 63}$
        B $$\boxed{(B)}$$
        B \(\mathbf{B}\)
        B 1. B
        B 72 - 9 is the same product. Thus, option B.
        B f(x) = 9x, and f(7) is wanted.¶B is the best choice.
    """,
}

ANSWERS = [
    (kind, task, answer.replace("¶", "\n"), reading)
    for (kind, task), table in _TABLE.items()
    for reading, answer in (line.strip().split(" ", 1) for line in table.strip().splitlines())
]
