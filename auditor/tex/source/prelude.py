"""What LaTeX, its usual packages and the usual classes define, as far as statements and their numbers go."""

import re

PRELUDE = r"""
\newcounter{section}\newcounter{subsection}[section]\newcounter{subsubsection}[subsection]
\newcounter{paragraph}[subsubsection]\newcounter{equation}\newcounter{secnumdepth}\setcounter{secnumdepth}{3}
\def\thesubsection{\thesection.\arabic{subsection}}\def\thesubsubsection{\thesubsection.\arabic{subsubsection}}

\def\autoref{\cref}\def\Cref{\cref}\def\vref{\cref}\def\Vref{\cref}\def\nameref{\cref}\def\labelcref{\ref}
\def\crefrange#1#2{\cref{#1,#2}}\def\Crefrange{\crefrange}\newcommand\hyperref[2][]{#2\uses{#1}}
\newcommand\includestandalone[2][]{\input{#2}}\def\subfileinclude{\subfile}\def\newsiamthm{\newtheorem}
\def\inputfrom{\import}\def\includefrom{\import}\def\subinputfrom{\subimport}\def\subincludefrom{\subimport}
\def\newtheoremrep{\newtheorem}\def\newshadetheorem{\newtheorem}\def\newframedtheorem{\newtheorem}
\def\newboxedtheorem{\newtheorem}\def\mdtheorem{\newtheorem}\def\newkeytheorem{\declaretheorem}
\def\AtBeginDocument#1{#1}\def\AtEndPreamble#1{#1}\def\InputIfFileExists#1#2#3{\IfFileExists{#1}{#2\input{#1}}{#3}}
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname}\def\setboolean#1#2{\csname#1#2\endcsname}
\def\newbool{\newboolean}\def\provideboolean{\newboolean}\def\setbool{\setboolean}
\def\booltrue#1{\setbool{#1}{true}}\def\boolfalse#1{\setbool{#1}{false}}
\def\toggletrue#1{\settoggle{#1}{true}}\def\togglefalse#1{\settoggle{#1}{false}}\def\newtoggle{\togglefalse}
\def\IfValueTF#1#2#3{\IfNoValueTF{#1}{#3}{#2}}\def\IfValueT#1#2{\IfNoValueTF{#1}{}{#2}}
\def\IfBooleanT#1#2{\IfBooleanTF{#1}{#2}{}}

\newcommand\textcolor[2][]{}\newcommand\color[2][]{}\def\texorpdfstring#1#2{#1}\def\bgroup{}\def\egroup{}
\NewDocumentCommand\hspace{sm}{\quad}\NewDocumentCommand\vspace{sm}{}\NewDocumentCommand\DeclareOption{m}{\@gobble}
\def\@gobble#1{}\def\index#1{}\def\phantom#1{}\def\hphantom#1{}\def\vphantom#1{}\def\tikzset#1{}
\newcommand\todo[2][]{}\newcommand\marginpar[2][]{}\def\lean#1{}\def\discussion#1{}\def\leanok{}\def\mathlibok{}
\newcommand\added[2][]{#2}\newcommand\deleted[2][]{}\newcommand\replaced[3][]{#2}\newcommand\highlight[2][]{#2}
\def\chadded{\added}\def\chdeleted{\deleted}\def\chreplaced{\replaced}\def\DIFadd#1{#1}\def\DIFdel#1{}
\def\DIFaddbegin{}\def\DIFaddend{}\def\DIFdelbegin{}\def\DIFdelend{}
\def\relax{}\def\protect{}\def\xspace{}\def\noindent{}\def\qedhere{}\def\ignorespaces{}\def\long{}
\def\allowbreak{}\def\nobreak{}\def\displaybreak{}\def\notready{}\newcommand\MoveEqLeft[1][]{}\def\delimsize{}
\newcommand\allowdisplaybreaks[1][]{}\def\imath{i}\def\jmath{j}\def\hdots{\dots}\def\dotsm{\dots}\def\dotso{\dots}
\def\notag{\nonumber}\def\ldots{\dots}\def\cdots{\dots}\def\dotsc{\dots}\def\dotsb{\dots}\def\unskip{}
\let\@frac\frac\def\frac#1#2{\@frac{#1}{#2}}\def\dfrac{\frac}\def\tfrac{\frac}\def\cfrac{\frac}\def\nicefrac{\frac}
\def\sfrac{\frac}\let\@binom\binom\def\binom#1#2{\@binom{#1}{#2}}\def\dbinom{\binom}\def\tbinom{\binom}
\def\abs{\@ifstar\@abs\@abs}\def\@abs#1{\left|#1\right|}\def\norm{\@ifstar\@norm\@norm}\def\@norm#1{\left\|#1\right\|}
"""

CHAPTERS = r"""
\newcounter{chapter}\numberwithin{section}{chapter}\numberwithin{equation}{chapter}\setcounter{secnumdepth}{2}
"""

USUAL_STATEMENTS = (
    "theorem lemma proposition corollary conjecture claim fact definition assumption remark example".split()
)


def of_class(name: str, suffix: str, options: list[str]) -> str | None:
    """The theorems that a publisher's class or package declares, and whether it has chapters."""
    if suffix == ".sty":
        return _theorems("example") + _theorems(_JMLR, shared=True) if name in ("jmlr2e", "jmlrutils") else None
    if name.startswith("aastex"):
        return r"\def\replaced#1#2{#2}"  # the old text comes first here
    if name in ("book", "report", "memoir", "scrbook", "scrreprt", "extbook", "extreport"):
        return CHAPTERS
    if re.fullmatch(r"jmlr|(colt|alt|l4dc|clear|midl)\d*", name):
        return _theorems("example") + _theorems(_JMLR, shared=True)
    if name in ("llncs", "svjour3", "svproc"):
        within = "[section]" * ("envcountsect" in options)
        return _theorems(_SPRINGER, within, shared="envcountsame" in options) + r"\newtheorem*{claim}{Claim}"
    if name == "acmart":
        return _theorems("theorem conjecture proposition lemma corollary example definition", "[section]", shared=True)
    if name.startswith("siamart"):
        return _theorems("theorem lemma corollary proposition definition", "[section]", shared=True)
    if name.startswith("lipics"):
        return _theorems(f"{_JMLR} example observation claim", shared=True)
    return None


_JMLR = "theorem lemma proposition remark corollary definition conjecture axiom"
_SPRINGER = (
    "theorem case conjecture corollary definition example exercise lemma note problem property proposition remark"
)


def _theorems(names: str, within: str = "", *, shared: bool = False) -> str:
    first = names.split()[0]
    return "".join(
        rf"\newtheorem{{{name}}}[{first}]{{{name.title()}}}"
        if shared and name != first
        else rf"\newtheorem{{{name}}}{{{name.title()}}}{within}"
        for name in names.split()
    )
