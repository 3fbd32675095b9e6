"""List the commonest compounds in any files: python examples/tag_and_count.py FILE_OR_FOLDER"""

import sys
from collections import Counter

from hanpane import Tagger
from hanpane.formats import read_documents

compounds = Counter()
for document in Tagger(link=True).stream(read_documents(sys.argv[1])):
    compounds.update((mention.name, mention.ids[0]) for mention in document.mentions if mention.ids)
for (name, identifier), count in compounds.most_common(20):
    print(count, name, identifier, sep="\t")
