"""Getting rulings: from the queue, teams, audits, a judge, or a file."""
