"""Files to text: folders, ignore rules, office documents, mail and PDF."""
