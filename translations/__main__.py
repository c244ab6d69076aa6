"""`python -m translations [LANGUAGE]` updates the .po files, and lists what a translator must still do."""

import sys

from babel.messages.catalog import Catalog

from hub_kernel_ext.base.paths import COURSE
from translations.extraction import templates
from translations.faults import faults_of, faults_of_page, read, translated_pages
from translations.files import write

language, faults = (sys.argv[1:] or ["zh"])[0], []
for path, template in templates(language).items():
    catalog = read(path) or Catalog(language)
    # A changed message keeps its old translation, marked fuzzy, with the old English above it.
    catalog.update(template)
    write(catalog, path)
    faults += [f"{path.relative_to(COURSE)}: {fault}" for fault in faults_of(template, catalog)]
faults += [f"{page.relative_to(COURSE)}: {fault}" for page in translated_pages() for fault in faults_of_page(page)]
sys.exit("\n".join(faults) or 0)
