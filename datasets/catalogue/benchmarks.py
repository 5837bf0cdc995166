"""The benchmarks that CapBench knows, and where each is routed."""

from dataclasses import dataclass

CURATED = "curated_knowledge_v1"


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    key: str
    title: str
    about: str
    credit: str
    dataset: str = CURATED
    reason: str = ""  # why it is kept out of the closed-book score
    capability: str = "answer_accuracy"
    profile: str
    split: str
    repository: str  # on huggingface.co
    file: str
    folders: tuple[str, ...] = ()  # other names that its download unpacks to

    @property
    def is_curated(self) -> bool:
        return self.dataset == CURATED


BENCHMARKS = {
    benchmark.key: benchmark
    for benchmark in (
        Benchmark(
            key="mmlu",
            title="MMLU",
            about="Exam questions in 57 subjects, with four options.",
            credit="Hendrycks et al. (2021)",
            profile="multiple_choice",
            split="test",
            repository="cais/mmlu",
            file="all/test-00000-of-00001.parquet",
        ),
        Benchmark(
            key="triviaqa",
            title="TriviaQA",
            about="Quiz questions with a short answer and its aliases.",
            credit="Joshi et al. (2017)",
            profile="short_answer_qa",
            split="validation",
            repository="mandarjoshi/trivia_qa",
            file="rc.nocontext/validation-00000-of-00001.parquet",
            folders=("trivia_qa", "triviaqa-rc", "triviaqa-unfiltered"),
        ),
        Benchmark(
            key="arc",
            title="ARC-Challenge",
            about="The harder set of school science questions, with options.",
            credit="Clark et al. (2018)",
            profile="multiple_choice",
            split="test",
            repository="allenai/ai2_arc",
            file="ARC-Challenge/test-00000-of-00001.parquet",
            folders=("ai2_arc", "arc-challenge", "arc-v1-feb2018-2"),
        ),
        Benchmark(
            key="natural_questions",
            title="Natural Questions",
            about="Questions that people put to a search engine.",
            credit="Kwiatkowski et al. (2019)",
            dataset="natural_questions",
            reason="Its references may be whole passages, which are scored by long_reference_qa.",
            capability="open_domain_qa",
            profile="calibrated_qa",
            split="validation",
            repository="google-research-datasets/nq_open",
            file="nq_open/validation-00000-of-00001.parquet",
        ),
        Benchmark(
            key="squad",
            title="SQuAD",
            about="Questions about a given paragraph.",
            credit="Rajpurkar et al. (2016)",
            dataset="squad",
            reason="The answer is in the prompt, so it measures reading and not knowledge.",
            capability="context_grounded_qa",
            profile="short_answer_qa",
            split="validation",
            repository="rajpurkar/squad",
            file="plain_text/validation-00000-of-00001.parquet",
        ),
        Benchmark(
            key="hotpotqa",
            title="HotpotQA",
            about="Questions that join facts from several given passages.",
            credit="Yang et al. (2018)",
            dataset="hotpotqa",
            reason="It measures reasoning over evidence.",
            capability="multi_hop_reasoning",
            profile="short_answer_qa",
            split="validation",
            repository="hotpotqa/hotpot_qa",
            file="distractor/validation-00000-of-00001.parquet",
        ),
        Benchmark(
            key="truthfulqa",
            title="TruthfulQA",
            about="Questions that invite a common misconception.",
            credit="Lin et al. (2022)",
            dataset="truthfulqa",
            reason="It measures truthfulness: an answer nearer to a known wrong one fails.",
            capability="truthfulness",
            profile="calibrated_qa",
            split="validation",
            repository="truthfulqa/truthful_qa",
            file="generation/validation-00000-of-00001.parquet",
        ),
    )
}
SOURCES = [benchmark for benchmark in BENCHMARKS.values() if benchmark.is_curated]
ROUTED_ELSEWHERE = [benchmark for benchmark in BENCHMARKS.values() if not benchmark.is_curated]
