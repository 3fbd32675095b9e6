<?xml version="1.0" encoding="UTF-8"?>
<!-- An invented patent, in the USPTO's format. Its procedures and figures are not real results. -->
<us-patent-grant lang="EN">
<us-bibliographic-data-grant>
<publication-reference><document-id><country>XX</country><doc-number>1000001</doc-number><kind>B1</kind></document-id></publication-reference>
<invention-title>Morpholinyl pyrimidines as kinase inhibitors</invention-title>
</us-bibliographic-data-grant>
<abstract><p>The compounds inhibit kinases that resist imatinib and gefitinib.</p></abstract>
<description>
<heading>Example 1</heading>
<p>Morpholine (3.1 g) and DIPEA (5.2 g) were added to 2,4-dichloropyrimidine (5.0 g) in THF. The mixture was stirred
overnight and extracted with ethyl acetate, to give 4-(2-chloropyrimidin-4-yl)morpholine (<b>1</b>) as a white solid.</p>
<heading>Example 2</heading>
<p>Compound <b>1</b> (1.0 g), 3-fluoroaniline (0.6 g) and Cs<sub>2</sub>CO<sub>3</sub> were heated in 1,4-dioxane with
palladium acetate. Chromatography gave N-(3-fluorophenyl)-4-(morpholin-4-yl)pyrimidin-2-amine (<b>2</b>).</p>
<heading>Example 3</heading>
<p>Compound <b>1</b> and 4-aminobenzonitrile gave 4-[[4-(morpholin-4-yl)pyrimidin-2-yl]amino]benzonitrile (<b>3</b>) in
the same way. Compound <b>2</b> and compound <b>3</b> were then tested beside imatinib and gefitinib.</p>
<tables><table><tgroup cols="3">
<thead><row><entry>Inhibitor</entry><entry>Wild type (nM)</entry><entry>Mutant (nM)</entry></row></thead>
<tbody>
<row><entry>compound 2</entry><entry>40</entry><entry>65</entry></row>
<row><entry>compound 3</entry><entry>12</entry><entry>30</entry></row>
<row><entry>imatinib</entry><entry>25</entry><entry>900</entry></row>
</tbody>
</tgroup></table></tables>
</description>
<claims>
<claim num="1"><claim-text>1. N-(3-Fluorophenyl)-4-(morpholin-4-yl)pyrimidin-2-amine, or a salt thereof.</claim-text></claim>
<claim num="2"><claim-text>2. 4-[[4-(Morpholin-4-yl)pyrimidin-2-yl]amino]benzonitrile, or a salt thereof.</claim-text></claim>
</claims>
</us-patent-grant>
