//! A dataset's section of a saved file. Reading checks everything that training relies on.

use super::builder::MEMORY_ADVICE;
use super::column::{Column, Layout};
use super::cuts::{Cuts, Kind};
use super::feature::{Feature, Location};
use super::labels::Labels;
use super::storage::Storage;
use super::structure::{Key, Structure};
use super::table::{Dataset, MAX_ROWS};
use super::texts::Texts;
use crate::exec::memory;
use crate::model::container::{self, FileWriter, Tag};
use crate::support::bytes::{Reader, Writer};
use crate::support::error::{Code, Error, Result, check_file};
use std::sync::Arc;

/// JSON that only JavaScript reads.
const HEAD: Tag = *b"DHED";
const DATA: Tag = *b"DATA";
const NOT_A_DATASET: &str = "it is not a dataset (a saved model is opened with loadModel)";

const ABSENT: u8 = 0;
const SMALL_WHOLE: u8 = 1;
const FLOAT32: u8 = 2;
const FLOAT64: u8 = 3;

/// Numbers in the smallest form that loses nothing: class labels take a bit or so each.
fn write_numbers(writer: &mut Writer, numbers: Option<&[f64]>) {
    let Some(numbers) = numbers else { return writer.value(ABSENT) };
    if numbers.iter().all(|&number| f64::from(number as u16).to_bits() == number.to_bits()) {
        let codes: Vec<u16> = numbers.iter().map(|&number| number as u16).collect();
        let bound = codes.iter().max().map_or(1, |&largest| largest as usize + 1);
        let mut column = Column::new(Layout::Segmented, bound, 0, codes.len());
        column.append(&codes);
        writer.value(SMALL_WHOLE);
        column.write(writer);
    } else if numbers.iter().all(|&number| f64::from(number as f32) == number) {
        writer.value(FLOAT32);
        writer.array(&numbers.iter().map(|&number| number as f32).collect::<Vec<_>>());
    } else {
        writer.value(FLOAT64);
        writer.array(numbers);
    }
}

fn read_numbers(reader: &mut Reader, rows: usize, valid: impl Fn(f64) -> bool) -> Result<Option<Vec<f64>>> {
    let numbers: Vec<f64> = match reader.value()? {
        ABSENT => return Ok(None),
        SMALL_WHOLE => {
            let column = Column::read(reader, rows)?;
            // A few bytes can stand for any number of rows. The room is for the numbers and a copy as ids.
            memory::check_room(12.0 * rows as f64, "it", MEMORY_ADVICE)?;
            let mut numbers = Vec::with_capacity(rows);
            column.each_piece(column.all_rows(), |_, codes| {
                numbers.extend(codes.iter().map(|&c| f64::from(c)))
            });
            numbers
        }
        FLOAT32 => reader.array::<f32>()?.into_iter().map(f64::from).collect(),
        FLOAT64 => reader.array()?,
        _ => return Err(Error::model("its labels are in an unknown form")),
    };
    check_file(
        numbers.len() == rows && numbers.iter().all(|&number| valid(number)),
        "its labels are damaged",
    )?;
    Ok(Some(numbers))
}

fn write_ids(writer: &mut Writer, ids: Option<&[u32]>) {
    write_numbers(writer, ids.map(|ids| ids.iter().map(|&id| id.into()).collect::<Vec<f64>>()).as_deref());
}

fn read_ids(reader: &mut Reader, rows: usize) -> Result<Option<Vec<u32>>> {
    let ids = read_numbers(reader, rows, |id| (0.0..rows as f64).contains(&id))?;
    Ok(ids.map(|ids| ids.into_iter().map(|id| id as u32).collect()))
}

/// Independent rows take no bytes.
fn write_structure(writer: &mut Writer, structure: &Structure) {
    write_ids(writer, structure.units.as_deref());
    write_numbers(writer, structure.times.as_deref());
    write_numbers(writer, structure.key.as_ref().map(|key| &key.values[..]));
    structure.key.iter().for_each(|key| writer.size(key.feature));
}

fn read_structure(reader: &mut Reader, rows: usize, cuts: &[Cuts]) -> Result<Structure> {
    // A file of format 1 ends here.
    if reader.0.is_empty() {
        return Ok(Structure::default());
    }
    let (units, times) = (read_ids(reader, rows)?, read_numbers(reader, rows, f64::is_finite)?);
    let Some(values) = read_numbers(reader, rows, |_| true)? else {
        return Ok(Structure { units, times, key: None });
    };
    let feature = reader.size()?;
    let fits = cuts.get(feature).is_some_and(|cuts| {
        cuts.kind == Kind::Number
            || values.iter().all(|&code| code.is_nan() || cuts.value_in(code as usize) == code)
    });
    check_file(fits, "its entities are damaged")?;
    Ok(Structure { units, times, key: Some(Key { feature, values }) })
}

fn read_feature(reader: &mut Reader, columns: &[Column], rows: usize) -> Result<(Cuts, Feature)> {
    let kind = *Kind::ALL
        .get(reader.value::<u8>()? as usize)
        .ok_or(Error::model("a feature has an unknown kind"))?;
    let cuts = Cuts { kind, thresholds: reader.array()?, missing_bin: reader.value()? };
    let (bins, default_bin, off_default) = (reader.value::<u32>()?, reader.value::<u16>()?, reader.value()?);
    let location =
        Location { column: reader.value()?, first_code: Some(reader.value()?).filter(|&code| code > 0) };
    let thresholds =
        if kind == Kind::Category { Some(0) } else { (cuts.missing_bin as usize).checked_sub(1) };
    let cuts_valid = Some(cuts.thresholds.len()) == thresholds
        && cuts.thresholds.is_sorted_by(|a, b| a < b)
        && !cuts.thresholds.iter().any(|threshold| threshold.is_nan());
    let bins_valid = u32::from(default_bin) < bins && bins <= u32::from(cuts.missing_bin) + 1;
    check_file(cuts_valid && bins_valid, "a feature's bins are damaged")?;
    check_file(off_default as usize <= rows, "a feature has more values than there are rows")?;
    let fits = columns.get(location.column as usize).is_some_and(|column| match location.first_code {
        Some(first) => column.default_code() == 0 && first as usize + bins as usize - 1 <= column.codes(),
        None => column.default_code() == default_bin && column.codes() == bins as usize,
    });
    check_file(fits, "a feature does not fit its column")?;
    Ok((cuts, Feature { bins, default_bin, off_default, location }))
}

impl Dataset {
    pub fn save(&self, head: &[u8]) -> Result<Vec<u8>> {
        let thresholds: usize = self.cuts.iter().map(|cuts| 8 * cuts.thresholds.len() + 40).sum();
        let columns: usize = self.columns.iter().map(Column::bytes).sum::<usize>() + self.texts.bytes();
        let room =
            head.len() as f64 + (thresholds + columns) as f64 + self.row_bytes() + 4.0 * self.rows() as f64;
        memory::check_room(room, "Saving the dataset", MEMORY_ADVICE)?;
        let mut labels = Writer::default();
        write_numbers(&mut labels, Some(&self.labels.target));
        write_numbers(&mut labels, self.labels.weights.as_deref());
        write_ids(&mut labels, self.labels.groups.as_deref());
        let mut structure = Writer::default();
        write_structure(&mut structure, &self.structure);
        let per_row = labels.0.len() + structure.0.len();
        let mut file = FileWriter::with_capacity(head.len() + thresholds + columns + per_row + 64);
        file.section(HEAD, |writer| writer.0.extend(head));
        file.section(DATA, |writer| {
            writer.size(self.rows());
            writer.value(u8::from(self.storage == Storage::Compact));
            writer.0.extend(labels.0);
            writer.size(self.columns.len());
            self.columns.iter().for_each(|column| column.write(writer));
            writer.size(self.features.len());
            for (cuts, feature) in self.cuts.iter().zip(self.features.iter()) {
                writer.value(cuts.kind as u8);
                writer.array(&cuts.thresholds);
                writer.value(cuts.missing_bin);
                writer.value(feature.bins);
                writer.value(feature.default_bin);
                writer.value(feature.off_default);
                writer.value(feature.location.column);
                writer.value(feature.location.first_code.unwrap_or(0));
            }
            writer.0.extend(structure.0);
            self.texts.write(writer);
        });
        Ok(file.finish())
    }

    /// The head and the dataset.
    pub fn open(file: &[u8]) -> Result<(Vec<u8>, Self)> {
        Self::read_file(file).map_err(|error| {
            let code = if error.code == Code::InvalidModel { Code::InvalidData } else { error.code };
            Error::new(
                code,
                format!("The dataset file cannot be opened: {}.", error.message.trim_end_matches('.')),
            )
        })
    }

    fn read_file(file: &[u8]) -> Result<(Vec<u8>, Self)> {
        let first_tag = file.get(container::HEADER_BYTES..container::HEADER_BYTES + 4);
        check_file(
            !file.starts_with(container::MAGIC) || first_tag.is_none_or(|tag| tag == HEAD),
            NOT_A_DATASET,
        )?;
        let sections = container::read(file, &[HEAD, DATA])?;
        let [head, data] = sections[..] else { return Err(Error::model("a section is missing")) };
        let reader = &mut Reader(data.body);
        let rows = reader.size()?;
        check_file((1..=MAX_ROWS).contains(&rows), "its number of rows is out of range")?;
        memory::check_room(file.len() as f64, "it", MEMORY_ADVICE)?;
        let storage = if reader.value::<u8>()? == 0 { Storage::Auto } else { Storage::Compact };
        let target = read_numbers(reader, rows, f64::is_finite)?.ok_or(Error::model("it has no target"))?;
        let weights = read_numbers(reader, rows, |weight| weight.is_finite() && weight > 0.0)?;
        let groups = read_ids(reader, rows)?;
        let columns: Vec<Column> =
            (0..reader.size()?).map(|_| Column::read(reader, rows)).collect::<Result<_>>()?;
        let (cuts, features): (Vec<Cuts>, Vec<Feature>) =
            (0..reader.size()?).map(|_| read_feature(reader, &columns, rows)).collect::<Result<_>>()?;
        let structure = read_structure(reader, rows, &cuts)?;
        let texts = Texts::read(reader, rows)?;
        let labels = Labels { target, weights, groups };
        let dataset =
            Self { structure, texts, ..Self::new(Arc::new(cuts), features, columns, storage, labels) };
        check_file(
            dataset.members().iter().all(|members| dataset.share_cleanly(members)),
            "features overlap",
        )?;
        Ok((head.body.to_vec(), dataset))
    }

    /// Whether `members` is one feature alone, or a bundle in which no two use the same code.
    fn share_cleanly(&self, members: &[u32]) -> bool {
        let features: Vec<&Feature> = members.iter().map(|&member| &self.features[member as usize]).collect();
        features.windows(2).all(|pair| match (pair[0].location.first_code, pair[1].location.first_code) {
            (Some(first), Some(next)) => u32::from(first) + pair[0].bins - 1 <= next.into(),
            _ => false,
        })
    }
}
