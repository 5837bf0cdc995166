"""Who may use which dataset, enforced in one place for every page, API call and job."""
