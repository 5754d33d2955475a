"""From a volume's TEI or HTML to tables of documents, sentences, correspondents and mentions."""
