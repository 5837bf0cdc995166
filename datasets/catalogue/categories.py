"""The curated benchmark's broad categories. There is no default: each subject is named."""

_SUBJECTS = {
    "mathematics": """abstract_algebra college_mathematics elementary_mathematics formal_logic
        high_school_mathematics high_school_statistics""",
    "physical_sciences": """astronomy college_chemistry college_physics conceptual_physics
        high_school_chemistry high_school_physics""",
    "life_sciences": "anatomy college_biology high_school_biology medical_genetics virology",
    "medicine_and_health": """clinical_knowledge college_medicine human_aging nutrition
        professional_medicine""",
    "computing_and_engineering": """college_computer_science computer_security
        electrical_engineering high_school_computer_science machine_learning""",
    "business_and_economics": """business_ethics econometrics high_school_macroeconomics
        high_school_microeconomics management marketing professional_accounting
        public_relations""",
    "law": "international_law jurisprudence professional_law",
    "politics_and_geography": """global_facts high_school_geography
        high_school_government_and_politics security_studies us_foreign_policy""",
    "history": """high_school_european_history high_school_us_history high_school_world_history
        prehistory""",
    "philosophy_and_religion": """logical_fallacies moral_disputes moral_scenarios philosophy
        world_religions""",
    "psychology_and_society": """high_school_psychology human_sexuality professional_psychology
        sociology""",
    "trivia": "miscellaneous",
}
MMLU_CATEGORIES = {
    subject: category for category, subjects in _SUBJECTS.items() for subject in subjects.split()
}
# These two name no subjects: (category, subcategory).
WHOLE_SOURCES = {"triviaqa": ("trivia", "triviaqa"), "arc": ("school_science", "arc_challenge")}
