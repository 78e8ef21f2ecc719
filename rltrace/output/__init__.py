"""One file a format. These only draw."""
