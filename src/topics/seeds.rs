//! Where the seed words of the caller's named topics occur.
//!
//! In LDA such a token keeps a topic that it seeds, as in Andrzejewski and Zhu (2009), "Latent Dirichlet
//! allocation with topic-in-set knowledge". In a mixture, its whole document does.

use super::corpus::Corpus;

/// A document is tied to a topic if that topic's words are at least one in this many of its tokens.
const TOKENS_A_SEED: usize = 40;

/// Pairs of an id and a topic, in order of id.
#[derive(Default)]
struct TopicsById {
    ids: Vec<u32>,
    topics: Vec<u16>,
}

impl TopicsById {
    fn within(&self, first: usize, end: usize) -> &[u16] {
        let before = |id: usize| self.ids.partition_point(|&other| (other as usize) < id);
        &self.topics[before(first)..before(end)]
    }
}

#[derive(Default)]
pub struct Seeds {
    tokens: TopicsById,
    documents: TopicsById,
    topics: usize,
}

impl Seeds {
    /// Token `tokens[i]` seeds `topics[i]`. The tokens are in order, and one may be listed several times.
    /// They are pinned in `corpus`.
    pub fn new(corpus: &mut Corpus, tokens: Vec<u32>, topics: Vec<u16>) -> Self {
        let Some(&last) = topics.iter().max() else { return Self::default() };
        corpus.pin(&tokens);
        let (tokens, mut documents) = (TopicsById { ids: tokens, topics }, TopicsById::default());
        let mut hits = vec![0; last as usize + 1];
        for document in corpus.filled_documents() {
            let span = corpus.span(document..document + 1);
            let seeded = tokens.within(span.start, span.end);
            seeded.iter().for_each(|&topic| hits[topic as usize] += 1);
            let most = seeded.iter().map(|&topic| hits[topic as usize]).max().unwrap_or(0);
            for &topic in seeded {
                if std::mem::take(&mut hits[topic as usize]) == most && most * TOKENS_A_SEED >= span.len() {
                    documents.ids.push(document as u32);
                    documents.topics.push(topic);
                }
            }
        }
        Self { tokens, documents, topics: hits.len() }
    }

    /// One more than the last seeded topic.
    pub fn topics(&self) -> usize {
        self.topics
    }

    /// The topics that have the most seed words in a document. With none, it may take any topic.
    pub fn of_document(&self, document: usize) -> &[u16] {
        self.documents.within(document, document + 1)
    }

    /// Each document with each topic of `of_document`.
    pub fn documents(&self) -> impl Iterator<Item = (usize, u16)> {
        self.documents
            .ids
            .iter()
            .map(|&document| document as usize)
            .zip(self.documents.topics.iter().copied())
    }

    /// Moves each seed token that is in none of its topics to one of them, in turns.
    pub fn place_tokens(&self, assignments: &mut [u16]) {
        for (turn, same) in self.tokens.ids.chunk_by(|a, b| a == b).enumerate() {
            let token = same[0] as usize;
            let topics = self.tokens.within(token, token + 1);
            if !topics.contains(&assignments[token]) {
                assignments[token] = topics[turn % topics.len()];
            }
        }
    }
}
