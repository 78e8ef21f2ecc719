"""Events to headings, sentences, formulas and tables, in no particular format."""
