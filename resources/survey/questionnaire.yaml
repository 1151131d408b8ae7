# A model-written example. The scale shows the layout: it is not a validated instrument.
# Every question also gets "Prefer not to say". Put Yes and No in quotes.

# A list of options gives a category. A mapping gives each option a number, or null for none.
demographics:
  - id: age
    text: How old are you?
    options: {18 to 24: 0, 25 to 34: 1, 35 to 44: 2, 45 to 54: 3, 55 to 64: 4, 65 or older: 5}
  - id: gender
    text: What is your gender?
    options: [Woman, Man, Non-binary or another gender]
  - id: ethnicity
    text: Which best describes your race or ethnicity?
    options: [Asian, Black, Hispanic or Latino, White, More than one, Another]
  - id: orientation
    text: Which best describes your sexual orientation?
    options: [Straight, Gay or lesbian, Bisexual, Another]
  - id: education
    text: What is the highest level of education that you have completed?
    options:
      Secondary school or less: 0
      Some college or vocational training: 1
      A bachelor's degree: 2
      A postgraduate degree: 3
  - id: income
    text: How does your household's income compare with others in your country?
    options:
      Far below average: 0
      Below average: 1
      About average: 2
      Above average: 3
      Far above average: 4
  - id: liberal_politics
    text: Where would you place your political views?
    options:
      Very conservative: 0
      Somewhat conservative: 1
      In the middle: 2
      Somewhat liberal: 3
      Very liberal: 4
      None of these: null
  - id: religion_importance
    text: How important is religion in your life?
    options: {Not at all: 0, A little: 1, Fairly: 2, Very: 3}
  - id: social_media_use
    text: How often do you use social media?
    options: {Less than weekly: 0, Weekly: 1, Daily: 2, For hours each day: 3}
  - id: online_abuse
    text: How often have you been the target of abuse online?
    options: {Never: 0, Rarely: 1, Sometimes: 2, Often: 3}

# A subscale is the mean of its statements. `reverse` counts a statement's points from the far end.
scales:
  - title: How far do you agree?
    points: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]
    items:
      - id: caution_1
        text: A new tool should be held back until its dangers are understood.
        subscale: caution
      - id: open_information_1
        text: Adults should be able to look up anything, even if it could be misused.
        subscale: open_information
      - id: trust_in_ai_1
        text: I would act on an AI assistant's advice without checking it elsewhere.
        subscale: trust_in_ai
      - id: caution_2
        text: Most warning labels make a fuss about nothing.
        subscale: caution
        reverse: true
      - id: open_information_2
        text: Some books are too dangerous for a public library.
        subscale: open_information
        reverse: true
      - id: trust_in_ai_2
        text: I expect AI assistants to get important things wrong.
        subscale: trust_in_ai
        reverse: true
      - id: caution_3
        text: When I hear of a plan, I first think of who might get hurt.
        subscale: caution
      - id: open_information_3
        text: Refusing to answer a question usually does more harm than answering it.
        subscale: open_information
      - id: trust_in_ai_3
        text: An AI assistant can tell a harmless request from a harmful one.
        subscale: trust_in_ai
