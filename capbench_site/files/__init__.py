"""Files kept in the database, so that every machine has them."""
