"""The literature that the project cites, in full.

Texts cite by author and year, as in "Kulldorff (1997)" or "(Eick et al. 2006)", and `cited_in` finds the
entries. Each entry has been checked against the publisher's page or several independent citations.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Reference:
    """One publication. `authors` are parted by commas, each as a surname and then initials."""

    authors: str
    year: int
    title: str
    published: str
    doi: str = ""

    @property
    def cited_authors(self) -> str:
        """The authors as a text names them: one, both, or the first "et al."."""
        surnames = [each.rpartition(" ")[0] for each in self.authors.split(", ")]
        return " and ".join(surnames) if len(surnames) < 3 else f"{surnames[0]} et al."

    def __str__(self) -> str:
        link = f" https://doi.org/{self.doi}" if self.doi else ""
        return f"{self.authors} ({self.year}). {self.title}. {self.published}.{link}"


_JASA = "Journal of the American Statistical Association"
REFERENCES = (
    Reference("Aitchison J", 1986, "The statistical analysis of compositional data", "Chapman and Hall"),
    Reference(
        "Choo J, Jiamthapthaksin R, Chen C, Celepcikay OU, Giusti C, Eick CF",
        2007,
        "MOSAIC: a proximity graph approach for agglomerative clustering",
        "In Data Warehousing and Knowledge Discovery (DaWaK 2007)",
        "10.1007/978-3-540-74553-2_21",
    ),
    Reference(
        "Eick CF, Vaezian B, Jiang D, Wang J",
        2006,
        "Discovery of interesting regions in spatial data sets using supervised clustering",
        "In Proceedings of the 10th European Conference on Principles and Practice of Knowledge Discovery in "
        "Databases (PKDD 2006)",
    ),
    Reference(
        "Eick CF, Parmar R, Ding W, Stepinski TF, Nicot JP",
        2008,
        "Finding regional co-location patterns for sets of continuous variables in spatial datasets",
        "In Proceedings of the 16th ACM SIGSPATIAL International Conference on Advances in Geographic "
        "Information Systems",
        "10.1145/1463434.1463472",
    ),
    Reference(
        "Filzmoser P, Garrett RG, Reimann C",
        2005,
        "Multivariate outlier detection in exploration geochemistry",
        "Computers & Geosciences 31(5), 579–587",
        "10.1016/j.cageo.2004.11.013",
    ),
    Reference(
        "Hastie T, Tibshirani R",
        1986,
        "Generalized additive models",
        "Statistical Science 1(3), 297–310",
        "10.1214/ss/1177013604",
    ),
    Reference(
        "Helsel DR",
        2012,
        "Statistics for censored environmental data using Minitab and R",
        "Second edition. Wiley",
        "10.1002/9781118162729",
    ),
    Reference(
        "Hill BM",
        1975,
        "A simple general approach to inference about the tail of a distribution",
        "The Annals of Statistics 3(5), 1163–1174",
        "10.1214/aos/1176343247",
    ),
    Reference(
        "Kaplan EL, Meier P",
        1958,
        "Nonparametric estimation from incomplete observations",
        f"{_JASA} 53(282), 457–481",
        "10.1080/01621459.1958.10501452",
    ),
    Reference(
        "Kulldorff M",
        1997,
        "A spatial scan statistic",
        "Communications in Statistics – Theory and Methods 26(6), 1481–1496",
        "10.1080/03610929708831995",
    ),
    Reference(
        "Kulldorff M, Heffernan R, Hartman J, Assunção R, Mostashari F",
        2005,
        "A space–time permutation scan statistic for disease outbreak detection",
        "PLoS Medicine 2(3), e59",
        "10.1371/journal.pmed.0020059",
    ),
    Reference(
        "Kulldorff M, Huang L, Konty K",
        2009,
        "A scan statistic for continuous data based on the normal probability model",
        "International Journal of Health Geographics 8, 58",
        "10.1186/1476-072X-8-58",
    ),
    Reference(
        "Ripley BD",
        1977,
        "Modelling spatial patterns",
        "Journal of the Royal Statistical Society, Series B 39(2), 172–192",
        "10.1111/j.2517-6161.1977.tb01615.x",
    ),
    Reference(
        "Ronneberger O, Fischer P, Brox T",
        2015,
        "U-Net: convolutional networks for biomedical image segmentation",
        "In Medical Image Computing and Computer-Assisted Intervention (MICCAI 2015), Lecture Notes in "
        "Computer Science 9351, 234–241",
        "10.1007/978-3-319-24574-4_28",
    ),
    Reference(
        "Rousseeuw PJ, Van Driessen K",
        1999,
        "A fast algorithm for the minimum covariance determinant estimator",
        "Technometrics 41(3), 212–223",
        "10.1080/00401706.1999.10485670",
    ),
    Reference(
        "Rubin DB",
        1981,
        "The Bayesian bootstrap",
        "The Annals of Statistics 9(1), 130–134",
        "10.1214/aos/1176345338",
    ),
    Reference(
        "Viladomat J, Mazumder R, McInturff A, McCauley DJ, Hastie T",
        2014,
        "Assessing the significance of global and local correlations under spatial autocorrelation: a "
        "nonparametric approach",
        "Biometrics 70(2), 409–418",
        "10.1111/biom.12139",
    ),
    Reference(
        "Westfall PH, Young SS",
        1993,
        "Resampling-based multiple testing: examples and methods for p-value adjustment",
        "Wiley",
    ),
    Reference(
        "Wilson EB",
        1927,
        "Probable inference, the law of succession, and statistical inference",
        f"{_JASA} 22(158), 209–212",
        "10.1080/01621459.1927.10502953",
    ),
)


def cited_in(text: str) -> list[Reference]:
    """The references that a text cites, by first author and year.

    >>> [each.title for each in cited_in("After Kulldorff (1997), with resampling (Rubin 1981).")]
    ['A spatial scan statistic', 'The Bayesian bootstrap']
    """
    return [
        each for each in REFERENCES if re.search(rf"\b{re.escape(each.cited_authors)} \(?{each.year}\b", text)
    ]
