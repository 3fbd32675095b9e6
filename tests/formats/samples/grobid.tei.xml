<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>On urea</title></titleStmt><publicationStmt><date when="2016-03-08"/></publicationStmt>
<sourceDesc><biblStruct><idno type="DOI">10.5555/t1</idno></biblStruct></sourceDesc></fileDesc>
<profileDesc><abstract><div><p>It is wet.</p></div></abstract></profileDesc></teiHeader>
<text><body><div><head>Methods</head><p>We dried urea<ref type="bibr">3</ref> over CaCl<hi rend="subscript">2</hi>.</p></div>
<figure type="table"><head>Table 1</head><table><row><cell cols="2">Gas</cell><cell>Yield</cell></row></table></figure></body>
<back><div type="references"><listBibl><biblStruct>Not part of the text</biblStruct></listBibl></div></back></text>
</TEI>
