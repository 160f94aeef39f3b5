//! Starts from the topics of an earlier model.

use super::below;
use crate::model::topics::{DocumentSampler, Sweeps, TopicModel};
use crate::support::rng::Stream;
use rand::Rng;

const WARM_SWEEPS: u32 = 6;

pub struct WarmStart {
    pub model: TopicModel,
    /// For each word of the corpus, its id in `model`. A word that the model lacks has an id out of range.
    pub ids: Vec<u32>,
}

impl WarmStart {
    /// Known words get the topics that the model infers. A new word copies the topic of a random known token
    /// of its document, or takes any topic if there is none. In a mixture, all take the likeliest topic.
    pub(super) fn assign<'a>(
        &self,
        documents: impl Iterator<Item = &'a [u32]>,
        is_mixture: bool,
        mut rest: &mut [u16],
        random: &mut Stream,
    ) {
        let mut sampler = DocumentSampler::new(&self.model);
        let mut shares = vec![0.0; self.model.topics()];
        let known_id =
            |&word: &u32| Some(self.ids[word as usize]).filter(|&id| (id as usize) < self.model.words());
        for words in documents {
            let topics = rest.split_off_mut(..words.len()).expect("a topic for each token");
            let mut known: Vec<u32> = words.iter().filter_map(known_id).collect();
            if is_mixture {
                known.sort_unstable();
                self.model.infer(&known, WARM_SWEEPS, &mut shares);
                let likeliest =
                    (1..shares.len()).fold(0, |best, k| if shares[k] > shares[best] { k } else { best });
                topics.fill(likeliest as u16);
                continue;
            }
            let sweeps = Sweeps { iterations: WARM_SWEEPS, burn_in: 0, seed: random.next_u64() };
            sampler.run(&known, sweeps, |_, _, _| {});
            let inferred = sampler.assignments();
            let mut next = inferred.iter();
            for (word, topic) in words.iter().zip(topics) {
                *topic = match known_id(word).and_then(|_| next.next()) {
                    Some(&topic) => topic,
                    None if inferred.is_empty() => below(shares.len(), random) as u16,
                    None => inferred[below(inferred.len(), random)],
                };
            }
        }
    }
}
