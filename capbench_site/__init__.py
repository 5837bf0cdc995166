"""What every app stands on: settings, accounts, jobs, stored files, the trail and page parts."""
